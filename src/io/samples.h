#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "haliflow/image.h"
#include "src/io/input_file.h"
#include "src/sample_types.h"

namespace haliflow::io {

static_assert(std::endian::native == std::endian::little, "files are written from memory as it is");

/// How a file stores one sample.
struct Encoding {
  enum class Kind { unsigned_integer, signed_integer, floating };

  Kind kind = Kind::unsigned_integer;
  int bits = 8;
  /// Of whole bytes. Samples of other sizes are packed from the highest bit down.
  std::endian order = std::endian::little;

  static Encoding f32(std::endian order = std::endian::little) {
    return {Kind::floating, 32, order};
  }

  /// u8 or u16 for the unsigned samples that fit, else f32. Throws a Fault for an unknown size.
  SampleType decoded_type() const;
};

/// An unsigned integer of `count` bytes, at most 8.
std::uint64_t load_integer(const void* bytes, int count, std::endian order);

/// Fills a host view of the decoded type, keeping each sample's value. Stored rows are `row_bytes`
/// apart. A stored pixel has `samples_per_pixel` samples, of which the view takes the first.
void decode_samples(const std::uint8_t* stored, std::size_t row_bytes, int samples_per_pixel,
                    const Encoding& encoding, const MutableImageView& to);

/// Reads interleaved rows of whole-byte samples. Checks the size and the file's length first.
Image read_raster(InputFile& file, std::int64_t width, std::int64_t height, Channels channels,
                  const Encoding& encoding);

/// The format of an image that a header describes, once its size has passed `check_size`.
ImageFormat checked_format(std::int64_t width, std::int64_t height, SampleType type,
                           Channels channels);

}  // namespace haliflow::io
