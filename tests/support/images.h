#pragma once

#include <gmock/gmock.h>

#include <cstddef>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "haliflow/haliflow.h"

namespace haliflow::test {

/// A host image whose sample (x, y, channel) is `value` of those, converted to the image's type.
Image make_image(const ImageFormat& format, const std::function<double(int, int, int)>& value);
Image uniform_flow(int width, int height, double u, double v);
Image random_image(const ImageFormat& format, std::mt19937& random);

int uniform(std::mt19937& random, int least, int most);

/// The pixels as bytes, interleaved, wherever they live.
std::vector<std::byte> bytes_of(const ImageView& image);
testing::AssertionResult same_bits(const ImageView& a, const ImageView& b);

/// Runs each job on a thread of its own, and then alone.
void expect_serial_results_at_once(const std::vector<std::function<Image()>>& jobs);

/// The mean endpoint distance, without a frame of `margin` pixels. NaN if `flow` has any.
double distance(const ImageView& flow, const ImageView& truth, int margin = 0);

/// An image with random strides, gaps and alignment, in a block that is otherwise a fixed pattern.
class ScatteredImage {
 public:
  ScatteredImage(const ImageView& content, Location location, std::mt19937& random);

  const MutableImageView& view() const { return view_; }
  /// The pixels, read without the library's strided copy. Fails the test if any other byte changed.
  Image gather() const;

 private:
  struct Placement {
    Strides strides;
    std::ptrdiff_t offset = 0;
    ImageFormat block;
  };

  static Placement place(const ImageFormat& format, std::mt19937& random);
  MutableImageView view_in(const Image& block, const ImageFormat& format) const;

  Placement placement_;
  Image block_;
  MutableImageView view_;
};

/// Matches a callable that throws InvalidArgument with all these words in its message.
template <typename... Words>
auto is_refused_with(const Words&... words) {
  return testing::ThrowsMessage<InvalidArgument>(testing::AllOf(testing::HasSubstr(words)...));
}

}  // namespace haliflow::test
