#include "src/io/png.h"

#include <png.h>

#include <cstdint>
#include <new>
#include <string>

#include "src/io/error_trap.h"
#include "src/io/fault.h"
#include "src/io/pixels.h"
#include "src/io/samples.h"
#include "src/rules.h"
#include "src/views.h"

namespace haliflow::io {
namespace {

void on_error(png_structp png, png_const_charp message) {
  static_cast<ErrorTrap*>(png_get_error_ptr(png))->raise("invalid PNG: ", message);
}

void on_warning(png_structp /*png*/, png_const_charp /*message*/) {}

void on_read(png_structp png, png_bytep data, std::size_t count) {
  static_cast<ErrorTrap*>(png_get_error_ptr(png))->in_callback([&] {
    static_cast<InputFile*>(png_get_io_ptr(png))->read(data, count);
  });
}

void on_write(png_structp png, png_bytep data, std::size_t count) {
  static_cast<ErrorTrap*>(png_get_error_ptr(png))->in_callback([&] {
    static_cast<StagedFile*>(png_get_io_ptr(png))->write(data, count);
  });
}

void on_flush(png_structp /*png*/) {}

/// libpng's state while it reads or writes one file.
struct Codec {
  enum class Direction { read, write };

  explicit Codec(Direction way) : direction(way) {
    const auto create = way == Direction::read ? png_create_read_struct : png_create_write_struct;
    trap.run([&] { png = create(PNG_LIBPNG_VER_STRING, &trap, on_error, on_warning); });
    info = png_create_info_struct(png);
    if (info == nullptr) {
      destroy();
      throw std::bad_alloc();
    }
  }
  Codec(Codec&&) = delete;
  ~Codec() { destroy(); }

  void destroy() {
    if (direction == Direction::read) {
      png_destroy_read_struct(&png, &info, nullptr);
    } else {
      png_destroy_write_struct(&png, &info);
    }
  }

  Direction direction;
  ErrorTrap trap;
  png_structp png = nullptr;
  png_infop info = nullptr;
};

/// Skips the chunks that do not affect pixels, but for an animation's control and for EXIF.
void keep_only_needed_chunks(png_structp png) {
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS,
                              reinterpret_cast<png_const_bytep>("acTL\0eXIf"), 2);
}

/// Empty if none of this name has been read.
std::string_view kept_chunk(png_structp png, png_infop info, std::string_view name) {
  png_unknown_chunkp chunks = nullptr;
  const int count = png_get_unknown_chunks(png, info, &chunks);
  for (const png_unknown_chunk& chunk : std::span(chunks, count)) {
    if (name == reinterpret_cast<const char*>(chunk.name)) {
      return {reinterpret_cast<const char*>(chunk.data), chunk.size};
    }
  }
  return {};
}

void refuse_animation(png_structp png, png_infop info) {
  if (const std::string_view control = kept_chunk(png, info, "acTL"); control.size() >= 4) {
    if (const std::uint64_t frames = load_integer(control.data(), 4, std::endian::big);
        frames > 1) {
      throw stack_fault(std::to_string(frames) + " animation frames");
    }
  }
}

Channels channels_read(png_structp png, png_infop info) {
  const int colour_type = png_get_color_type(png, info);
  if ((colour_type & PNG_COLOR_MASK_COLOR) == 0) {
    return Channels::grey;
  }
  const bool alpha =
      (colour_type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png, info, PNG_INFO_tRNS) != 0;
  return alpha ? Channels::rgba : Channels::rgb;
}

}  // namespace

Image read_png(InputFile& file) {
  Codec codec(Codec::Direction::read);
  png_structp png = codec.png;
  png_infop info = codec.info;
  codec.trap.run([&] {
    png_set_read_fn(png, &file, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // check_size says it better
    keep_only_needed_chunks(png);
    png_read_info(png, info);
  });
  refuse_animation(png, info);
  const ImageFormat format =
      checked_format(png_get_image_width(png, info), png_get_image_height(png, info),
                     png_get_bit_depth(png, info) == 16 ? SampleType::u16 : SampleType::u8,
                     channels_read(png, info));
  constexpr int kBestDeflateRatio = 1032;  // 258 bytes from 2 bits
  file.require(png_get_rowbytes(png, info) * format.height / kBestDeflateRatio);

  const Image image(format);
  codec.trap.run([&] {
    png_set_expand(png);
    png_set_swap(png);
    if (format.channels == Channels::grey) {
      png_set_strip_alpha(png);
    }
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (png_get_rowbytes(png, info) != static_cast<std::size_t>(image.strides().row)) {
      png_error(png, "inconsistent pixel layout");
    }
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < format.height; ++y) {
        png_read_row(png, static_cast<png_bytep>(image.address(0, y)), nullptr);
      }
    }
    // ImageMagick puts EXIF after the pixels.
    png_read_end(png, info);
  });
  return upright(image, exif_orientation(kept_chunk(png, info, "eXIf")));
}

void write_png(StagedFile& file, const ImageView& image) {
  require((image.type() == SampleType::u8 || image.type() == SampleType::u16) &&
              image.channels() != Channels::uv,
          "the image", to_string(image.format()), "PNG holds u8 or u16, grey or colour");
  check_view(image, "the image");
  // A copy gathers any strides and location, and costs little beside the compression.
  const Image rows(image, Location::host());
  const int channels = channel_count(rows.channels());
  const int colour_type = channels == 1   ? PNG_COLOR_TYPE_GRAY
                          : channels == 3 ? PNG_COLOR_TYPE_RGB
                                          : PNG_COLOR_TYPE_RGB_ALPHA;
  Codec codec(Codec::Direction::write);
  png_structp png = codec.png;
  codec.trap.run([&] {
    png_set_write_fn(png, &file, on_write, on_flush);
    png_set_compression_level(png, 1);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_IHDR(png, codec.info, rows.width(), rows.height(), 8 * byte_count(rows.type()),
                 colour_type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    png_write_info(png, codec.info);
    png_set_swap(png);
    if (rows.channels() == Channels::bgr || rows.channels() == Channels::bgra) {
      png_set_bgr(png);
    }
    for (int y = 0; y < rows.height(); ++y) {
      png_write_row(png, static_cast<png_const_bytep>(rows.address(0, y)));
    }
    png_write_end(png, nullptr);
  });
}

}  // namespace haliflow::io
