#include "src/io/tiff.h"

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdarg>
#include <cstdint>
#include <functional>
#include <memory>
#include <new>
#include <string>
#include <utility>

#include "src/io/fault.h"
#include "src/io/pixels.h"
#include "src/io/samples.h"

namespace haliflow::io {
namespace {

InputFile& file_of(thandle_t handle) {
  return *static_cast<InputFile*>(handle);
}

tmsize_t on_read(thandle_t handle, void* data, tmsize_t count) {
  return static_cast<tmsize_t>(std::fread(data, 1, count, file_of(handle).stream()));
}

toff_t on_seek(thandle_t handle, toff_t offset, int whence) {
  std::FILE* stream = file_of(handle).stream();
  return fseeko(stream, static_cast<off_t>(offset), whence) == 0 ? ftello(stream) : -1;
}

/// An open TIFF file whose messages are kept, not printed.
class Tiff {
 public:
  explicit Tiff(InputFile& file) {
    TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
    if (options == nullptr) {
      throw std::bad_alloc();
    }
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, this);
    tiff_ = TIFFClientOpenExt(
        "TIFF", "rm", &file, on_read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; },
        on_seek, [](thandle_t) { return 0; },
        [](thandle_t handle) -> toff_t { return file_of(handle).size(); }, nullptr, nullptr,
        options);
    TIFFOpenOptionsFree(options);
    check(tiff_ != nullptr);
  }
  Tiff(Tiff&&) = delete;
  ~Tiff() { TIFFClose(tiff_); }

  TIFF* get() const { return tiff_; }

  /// `T` must be the type that libtiff gives this tag.
  template <typename T>
  T field(std::uint32_t tag, T fallback) const {
    TIFFGetField(tiff_, tag, &fallback);
    return fallback;
  }

  /// Throws libtiff's message if a call failed, and otherwise forgets its complaints about tags.
  void check(bool succeeded) {
    if (!succeeded) {
      throw Fault(std::string("invalid or truncated TIFF: ") +
                  (has_message() ? message_.data() : "its data cannot be read"));
    }
    message_[0] = '\0';
  }
  /// Some decoders report damage and yet succeed, with made-up pixels.
  void check_decoded(bool succeeded) { check(succeeded && !has_message()); }

 private:
  bool has_message() const { return message_[0] != '\0'; }

  // A result of 1 keeps libtiff from calling the process's own handlers.
  static int on_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                      va_list arguments) {
    if (auto& tiff = *static_cast<Tiff*>(self); !tiff.has_message()) {
      std::vsnprintf(tiff.message_.data(), tiff.message_.size(), format, arguments);
    }
    return 1;
  }

  static int on_warning(TIFF* tiff, void* self, const char* module, const char* format,
                        va_list arguments) {
    const std::string_view source = module != nullptr ? module : "";
    const bool means_damage = source == "JPEGLib" || source.starts_with("Fax");
    return means_damage ? on_error(tiff, self, module, format, arguments) : 1;
  }

  std::array<char, 256> message_{};
  TIFF* tiff_ = nullptr;
};

/// A number from the description that ImageJ gives a stack's first page.
std::int64_t imagej_count(const Tiff& tiff, const std::string& name, std::int64_t fallback = 1) {
  const std::string key = "\n" + name + "=";
  const std::string_view text = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  if (const std::size_t position = text.find(key);
      text.starts_with("ImageJ=") && position != std::string_view::npos) {
    std::from_chars(text.data() + position + key.size(), text.data() + text.size(), fallback);
  }
  return fallback;
}

/// ImageJ may describe only a stack's first image, and count the rest in the description.
std::int64_t images_in_directory(const Tiff& tiff) {
  return imagej_count(tiff, "images", tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1));
}

bool is_thumbnail_or_mask(const Tiff& tiff) {
  const auto kind = tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0);
  return (kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}

/// Moves to the one directory that is neither a thumbnail nor a mask.
void select_only_page(Tiff& tiff) {
  std::int64_t pages = 0;
  tdir_t page = 0;
  for (tdir_t directory = 0;; ++directory) {
    if (!is_thumbnail_or_mask(tiff)) {
      ++pages;
      page = directory;
    }
    if (TIFFLastDirectory(tiff.get()) != 0) {
      break;
    }
    tiff.check(TIFFReadDirectory(tiff.get()) != 0);
  }
  if (page != TIFFCurrentDirectory(tiff.get())) {
    tiff.check(TIFFSetDirectory(tiff.get(), page) != 0);
  }
  if (pages = std::max(pages, images_in_directory(tiff)); pages > 1) {
    throw stack_fault(std::to_string(pages) + " pages");
  }
}

Encoding::Kind sample_kind(const Tiff& tiff) {
  switch (tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT)) {
    case SAMPLEFORMAT_UINT:
    case SAMPLEFORMAT_VOID:
      return Encoding::Kind::unsigned_integer;
    case SAMPLEFORMAT_INT:
      return Encoding::Kind::signed_integer;
    case SAMPLEFORMAT_IEEEFP:
      return Encoding::Kind::floating;
    default:
      throw Fault("complex samples are not supported");
  }
}

/// How the current directory stores its pixels. A block is a strip or a tile.
struct Page {
  explicit Page(const Tiff& tiff)
      : width(tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0)),
        height(tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0)),
        samples(tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1)),
        encoding{sample_kind(tiff), tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1)},
        photometric(tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)),
        compression(tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE)),
        planar(tiff.field<std::uint16_t>(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE),
        tiled(TIFFIsTiled(tiff.get()) != 0),
        block_width(tiled ? tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH, 0) : width),
        block_height(tiled
                         ? tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH, 0)
                         : std::min<std::int64_t>(height, tiff.field<std::uint32_t>(
                                                              TIFFTAG_ROWSPERSTRIP, UINT32_MAX))) {}

  std::int64_t width;
  std::int64_t height;
  int samples;
  Encoding encoding;  // in the host's byte order, to which libtiff converts
  int photometric;
  int compression;
  bool planar;
  bool tiled;
  std::int64_t block_width;
  std::int64_t block_height;
};

/// The most bytes that a stored one can give, or 0 if the compression has no such limit.
std::uint64_t best_ratio(int compression) {
  switch (compression) {
    case COMPRESSION_PACKBITS:
      return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
      return 1032;
    case COMPRESSION_LZW:  // a code takes over a byte, and gives fewer than there are codes
    case COMPRESSION_JPEG:
      return 4096;
    case COMPRESSION_LZMA:
    case COMPRESSION_ZSTD:  // 128 KiB from 4 bytes
      return 32768;
    default:
      return 0;
  }
}

/// Blocks may share their bytes, so each is checked alone.
void check_compressed_blocks(const Tiff& tiff, const Page& page, const InputFile& file) {
  const std::uint64_t ratio = best_ratio(page.compression);
  const std::uint32_t blocks = (page.tiled ? TIFFNumberOfTiles : TIFFNumberOfStrips)(tiff.get());
  const std::int64_t strips = (page.height + page.block_height - 1) / page.block_height;
  for (std::uint32_t block = 0; ratio != 0 && block < blocks; ++block) {
    const auto rows = std::min(page.block_height, page.height - block % strips * page.block_height);
    const std::uint64_t bytes =
        page.tiled ? TIFFTileSize64(tiff.get()) : TIFFVStripSize64(tiff.get(), rows);
    const std::uint64_t offset = std::min(TIFFGetStrileOffset(tiff.get(), block), file.size());
    if (bytes / ratio > std::min(TIFFGetStrileByteCount(tiff.get(), block), file.size() - offset)) {
      throw Fault("invalid or truncated TIFF: a strip or tile is too short for its pixels");
    }
  }
}

/// Refuses what would take more memory than the image's size or the file's length can justify.
void check_page(const Tiff& tiff, const Page& page, InputFile& file) {
  constexpr std::int64_t kGenerousTilePixels = 2048 * 2048;
  check_size(page.width, page.height);
  page.encoding.decoded_type();
  if (page.samples > (page.photometric == PHOTOMETRIC_SEPARATED ? 5 : 4)) {  // colours and alpha
    throw stack_fault(std::to_string(page.samples) + " channels");
  }
  const std::int64_t block_limit = std::max(kGenerousTilePixels, 4 * page.width * page.height);
  if (page.block_width < 1 || page.block_height < 1 ||
      page.block_width > block_limit / page.block_height) {
    throw Fault("tiles of " + std::to_string(page.block_width) + "x" +
                std::to_string(page.block_height) + " do not suit the image's size");
  }
  if (page.compression == COMPRESSION_NONE) {
    on_seek(&file, 0, SEEK_SET);  // libtiff seeks before it reads
    file.require(TIFFVStripSize64(tiff.get(), page.height) * (page.planar ? page.samples : 1));
  }
  check_compressed_blocks(tiff, page, file);
}

/// Decodes the first samples of each pixel, as many as `channels` has.
Image read_samples(Tiff& tiff, const Page& page, Channels channels) {
  if (page.samples < channel_count(channels)) {
    throw Fault("invalid TIFF: too few samples in a pixel for its colour model");
  }
  const int block_samples = page.planar ? 1 : page.samples;
  const std::size_t row_bytes = (page.block_width * block_samples * page.encoding.bits + 7) / 8;
  const auto block = std::make_unique_for_overwrite<std::uint8_t[]>(row_bytes * page.block_height);
  Image image(checked_format(page.width, page.height, page.encoding.decoded_type(), channels));
  const bool complement =
      page.photometric == PHOTOMETRIC_MINISWHITE && page.encoding.kind != Encoding::Kind::floating;

  for (int plane = 0; plane < (page.planar ? channel_count(channels) : 1); ++plane) {
    for (int y = 0; y < page.height; y += page.block_height) {
      for (int x = 0; x < page.width; x += page.block_width) {
        ImageFormat part = image.format();
        part.width = std::min(page.block_width, page.width - x);
        part.height = std::min(page.block_height, page.height - y);
        part.channels = page.planar ? Channels::grey : channels;
        const tmsize_t bytes = row_bytes * (page.tiled ? page.block_height : part.height);
        TIFF* handle = tiff.get();
        const tmsize_t decoded =
            page.tiled ? TIFFReadEncodedTile(handle, TIFFComputeTile(handle, x, y, 0, plane),
                                             block.get(), bytes)
                       : TIFFReadEncodedStrip(handle, TIFFComputeStrip(handle, y, plane),
                                              block.get(), bytes);
        tiff.check_decoded(decoded == bytes);
        if (complement) {
          std::transform(block.get(), block.get() + bytes, block.get(), std::bit_not<>());
        }
        decode_samples(block.get(), row_bytes, block_samples, page.encoding,
                       {image.address(x, y, plane), part, image.strides()});
      }
    }
  }
  return image;
}

Image read_grey_or_rgb(Tiff& tiff, const Page& page) {
  // Scientific writers often call three or four channels grey, so their number decides.
  const Channels channels = page.samples < 3    ? Channels::grey
                            : page.samples == 3 ? Channels::rgb
                                                : Channels::rgba;
  Image image = read_samples(tiff, page, channels);
  if (page.encoding.bits < 8) {
    stretch_to_8_bits(image, (1 << page.encoding.bits) - 1);
  }
  if (page.photometric == PHOTOMETRIC_MINISWHITE &&
      page.encoding.kind == Encoding::Kind::floating) {
    for (float& sample : samples_of<float>(image)) {
      sample = 1 - sample;
    }
  }
  return image;
}

Image read_palette(Tiff& tiff, const Page& page) {
  std::array<const std::uint16_t*, 3> palette{};
  if (page.encoding.decoded_type() == SampleType::f32 ||
      TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &palette[0], &palette[1], &palette[2]) == 0) {
    throw Fault("invalid TIFF: it has no usable palette");
  }
  // Entries have 16 bits, but some writers fill only the low 8.
  const bool deep = std::ranges::any_of(palette, [&](const std::uint16_t* entries) {
    return *std::max_element(entries, entries + (1 << page.encoding.bits)) > UINT8_MAX;
  });
  const Image indices = read_samples(tiff, page, Channels::grey);
  Image image({indices.width(), indices.height(), SampleType::u8, Channels::rgb});
  std::uint8_t* sample = samples_of<std::uint8_t>(image).data();
  const auto look_up = [&](const auto& all) {
    for (const std::size_t index : all) {
      for (const std::uint16_t* entries : palette) {
        *sample++ = entries[index] >> (deep ? 8 : 0);
      }
    }
  };
  indices.type() == SampleType::u8 ? look_up(samples_of<std::uint8_t>(indices))
                                   : look_up(samples_of<std::uint16_t>(indices));
  return image;
}

Image read_inks(Tiff& tiff, const Page& page) {
  if (tiff.field<std::uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) != INKSET_CMYK ||
      page.encoding.kind != Encoding::Kind::unsigned_integer ||
      (page.encoding.bits != 8 && page.encoding.bits != 16)) {
    throw Fault("inks other than 8-bit or 16-bit CMYK are not supported");
  }
  return rgb_from_inks(read_samples(tiff, page, Channels::rgba), /*inverted=*/false);
}

/// The remaining colour models, such as YCbCr and L*a*b*, which libtiff turns into 8-bit RGB.
Image read_converted(Tiff& tiff, const Page& page) {
  std::array<char, 1024> reason{};
  TIFFRGBAImage converter{};
  if (TIFFRGBAImageBegin(&converter, tiff.get(), /*stoponerr=*/1, reason.data()) == 0) {
    throw Fault(std::string("unsupported TIFF: ") + reason.data());
  }
  const std::unique_ptr<TIFFRGBAImage, void (*)(TIFFRGBAImage*)> end(&converter, TIFFRGBAImageEnd);
  converter.req_orientation = converter.orientation;  // as stored: libtiff cannot transpose
  const Image rgba(checked_format(page.width, page.height, SampleType::u8, Channels::rgba));
  tiff.check_decoded(TIFFRGBAImageGet(&converter, static_cast<std::uint32_t*>(rgba.data()),
                                      page.width, page.height) != 0);
  const ImageFormat rgb = {rgba.width(), rgba.height(), SampleType::u8, Channels::rgb};
  return {ImageView(rgba.data(), rgb, rgba.strides()), Location::host()};
}

Image read_page(Tiff& tiff, const Page& page) {
  switch (page.photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_RGB:
      return read_grey_or_rgb(tiff, page);
    case PHOTOMETRIC_PALETTE:
      return read_palette(tiff, page);
    case PHOTOMETRIC_SEPARATED:
      return read_inks(tiff, page);
    default:
      return read_converted(tiff, page);
  }
}

Image read_directory(Tiff& tiff, InputFile& file) {
  const Page page(tiff);
  check_page(tiff, page, file);
  return upright(read_page(tiff, page), tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION, kUpright));
}

class Pages final : public ImageSequence {
 public:
  explicit Pages(InputFile& file) : file_(file), tiff_(file), claimed_(images_in_directory(tiff_)) {
    if (imagej_count(tiff_, "channels") > 1 ||
        std::min(imagej_count(tiff_, "slices"), imagej_count(tiff_, "frames")) > 1) {
      throw Fault("its pages mix channels or slices with time: save one series of the hyperstack");
    }
    // Damage ends the count, and is reported when the reading gets there.
    do {
      count_ += is_thumbnail_or_mask(tiff_) ? 0 : 1;
    } while (TIFFReadDirectory(tiff_.get()) != 0);
    tiff_.check(TIFFSetDirectory(tiff_.get(), 0) != 0);
  }

  std::optional<Image> next() override {
    while (advance()) {
      if (!is_thumbnail_or_mask(tiff_)) {
        return read_directory(tiff_, file_);
      }
    }
    if (claimed_ > count_) {
      throw Fault("it claims " + std::to_string(claimed_) + " images, but describes only " +
                  std::to_string(count_));
    }
    return std::nullopt;
  }

  std::optional<std::int64_t> count() const override { return count_; }

 private:
  bool advance() {
    if (!std::exchange(has_begun_, true)) {
      return true;
    }
    if (TIFFLastDirectory(tiff_.get()) != 0) {
      return false;
    }
    tiff_.check(TIFFReadDirectory(tiff_.get()) != 0);
    return true;
  }

  InputFile& file_;
  Tiff tiff_;
  std::int64_t claimed_;
  std::int64_t count_ = 0;
  bool has_begun_ = false;
};

}  // namespace

Image read_tiff(InputFile& file) {
  Tiff tiff(file);
  select_only_page(tiff);
  return read_directory(tiff, file);
}

std::unique_ptr<ImageSequence> open_tiff_pages(InputFile& file) {
  return std::make_unique<Pages>(file);
}

}  // namespace haliflow::io
