#include "src/io/jpeg.h"

#include <array>
#include <cstdint>
#include <cstdio>

// After <cstdio>, which these need but do not include.
#include <jpeglib.h>

#include <jerror.h>

#include "src/io/error_trap.h"
#include "src/io/pixels.h"
#include "src/io/samples.h"

namespace haliflow::io {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;

void on_error(j_common_ptr jpeg) {
  std::array<char, JMSG_LENGTH_MAX> message{};
  jpeg->err->format_message(jpeg, message.data());
  const bool truncated = jpeg->err->msg_code == JWRN_JPEG_EOF;
  static_cast<ErrorTrap*>(jpeg->client_data)
      ->raise(truncated ? "the file is truncated: " : "invalid JPEG: ", message.data());
}

bool warning_leaves_pixels_intact(const jpeg_decompress_struct& jpeg) {
  // Some cameras pad their scans. More spare bytes than that mean that decoding lost its place.
  constexpr int kMaxPadding = 8;
  switch (jpeg.err->msg_code) {
    case JWRN_ADOBE_XFORM:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL:
      return true;
    case JWRN_EXTRANEOUS_DATA:
      return jpeg.input_scan_number == 0 || jpeg.err->msg_parm.i[0] <= kMaxPadding;
    default:
      return false;
  }
}

/// libjpeg only warns of damage, at level -1, and goes on with made-up pixels.
void on_message(j_common_ptr jpeg, int level) {
  if (level < 0 && !warning_leaves_pixels_intact(*reinterpret_cast<j_decompress_ptr>(jpeg))) {
    on_error(jpeg);
  }
}

/// libjpeg's state while it reads one file.
struct Decoder {
  Decoder() {
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = &trap;
    errors.error_exit = on_error;
    errors.emit_message = on_message;
  }
  Decoder(Decoder&&) = delete;
  ~Decoder() { jpeg_destroy_decompress(&jpeg); }

  ErrorTrap trap;
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
};

/// libjpeg's state while it writes one file.
struct Encoder : jpeg_destination_mgr {
  explicit Encoder(StagedFile& target) : jpeg_destination_mgr{}, file(target) {
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = &trap;
    errors.error_exit = on_error;
    init_destination = [](j_compress_ptr self) { flush(self, 0); };
    empty_output_buffer = [](j_compress_ptr self) -> boolean {
      flush(self, kBufferBytes);
      return TRUE;
    };
    term_destination = [](j_compress_ptr self) {
      flush(self, kBufferBytes - self->dest->free_in_buffer);
    };
  }
  Encoder(Encoder&&) = delete;
  ~Encoder() { jpeg_destroy_compress(&jpeg); }

  static void flush(j_compress_ptr self, std::size_t count) {
    auto& encoder = *static_cast<Encoder*>(self->dest);
    encoder.trap.in_callback([&] { encoder.file.write(encoder.buffer.data(), count); });
    encoder.next_output_byte = encoder.buffer.data();
    encoder.free_in_buffer = kBufferBytes;
  }

  static constexpr std::size_t kBufferBytes = 1 << 15;

  StagedFile& file;
  std::array<JOCTET, kBufferBytes> buffer;
  ErrorTrap trap;
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{};
};

int orientation_of(const jpeg_decompress_struct& jpeg) {
  constexpr std::string_view kExifPrefix("Exif\0\0", 6);
  for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (data.starts_with(kExifPrefix)) {
      return exif_orientation(data.substr(kExifPrefix.size()));
    }
  }
  return kUpright;
}

Channels channels_decoded(const jpeg_decompress_struct& jpeg) {
  switch (jpeg.out_color_space) {
    case JCS_GRAYSCALE:
      return Channels::grey;
    case JCS_RGB:
      return Channels::rgb;
    case JCS_CMYK:
      return Channels::rgba;  // four inks, until they are mixed
    default:
      throw Fault("JPEG with " + std::to_string(jpeg.num_components) +
                  " components is not supported");
  }
}

/// Huffman coding spends a bit at least on each block of the first scan.
void require_first_scan(const jpeg_decompress_struct& jpeg, const InputFile& file) {
  std::uint64_t bits = 0;
  for (int i = 0; i < jpeg.comps_in_scan && jpeg.arith_code == FALSE; ++i) {
    bits += jpeg.cur_comp_info[i]->width_in_blocks * jpeg.cur_comp_info[i]->height_in_blocks;
  }
  if (bits / 8 > jpeg.src->bytes_in_buffer) {
    file.require(bits / 8 - jpeg.src->bytes_in_buffer);
  }
}

}  // namespace

Image read_jpeg(InputFile& file) {
  Decoder decoder;
  jpeg_decompress_struct& jpeg = decoder.jpeg;
  decoder.trap.run([&] {
    jpeg_create_decompress(&jpeg);
    jpeg_stdio_src(&jpeg, file.stream());
    jpeg_save_markers(&jpeg, kExifMarker, UINT16_MAX);
    jpeg_read_header(&jpeg, TRUE);
  });
  const int orientation = orientation_of(jpeg);
  const bool has_inks = jpeg.out_color_space == JCS_CMYK;
  const bool inks_inverted = jpeg.saw_Adobe_marker != 0;

  const ImageFormat format =
      checked_format(jpeg.image_width, jpeg.image_height, SampleType::u8, channels_decoded(jpeg));
  require_first_scan(jpeg, file);
  const Image image(format);
  decoder.trap.run([&] {
    jpeg_start_decompress(&jpeg);
    while (jpeg.output_scanline < jpeg.output_height) {
      auto* row = static_cast<JSAMPROW>(image.address(0, static_cast<int>(jpeg.output_scanline)));
      jpeg_read_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_decompress(&jpeg);
  });
  return upright(has_inks ? rgb_from_inks(image, inks_inverted) : image, orientation);
}

void write_jpeg(StagedFile& file, const ImageView& image, int quality) {
  Encoder encoder(file);
  jpeg_compress_struct& jpeg = encoder.jpeg;
  encoder.trap.run([&] {
    jpeg_create_compress(&jpeg);
    jpeg.dest = &encoder;
    jpeg.image_width = image.width();
    jpeg.image_height = image.height();
    jpeg.input_components = channel_count(image.channels());
    jpeg.in_color_space = image.channels() == Channels::grey ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < image.height(); ++y) {
      auto* row = static_cast<JSAMPROW>(const_cast<void*>(image.address(0, y)));
      jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
  });
}

}  // namespace haliflow::io
