#pragma once

#include <functional>
#include <random>
#include <vector>

#include "haliflow/haliflow.h"
#include "tests/support/devices.h"
#include "tests/support/images.h"

namespace haliflow::test {

inline constexpr std::array kAllTypes = {SampleType::u8,  SampleType::s8,  SampleType::u16,
                                         SampleType::s16, SampleType::s32, SampleType::f32,
                                         SampleType::f64};
inline constexpr std::array kByCount = {Channels::grey, Channels::uv, Channels::rgb,
                                        Channels::rgba};

/// Wide enough for the exact product of any two integer samples.
using Exact = long double;
using Samples = std::function<Exact(int x, int y, int channel)>;

/// Of a host image.
Exact sample(const ImageView& image, int x, int y, int channel = 0);
/// Rounded to nearest even and saturated, with NaN as an integer 0.
Exact narrowed(SampleType type, Exact value);

/// For tests of ArrayOps against plain loops.
class ArrayTest : public DeviceTest {
 protected:
  enum class Layout { dense, aligned_rows, scattered };

  void SetUp() override;
  ArrayOps& ops() { return *ops_; }

  /// For each number of channels: shapes that take each path of the kernels, and random ones.
  void for_each_shape(SampleType type, const std::function<void(const ImageFormat&)>& check);
  /// With the type's extremes and ties, and if `with_specials` NaN, infinity and denormals.
  Image random_samples(ImageFormat format, SampleType type, bool with_specials = true);
  Image random_mask(const ImageFormat& format);

  /// A copy on the device, in the current shape's layout, that lasts until the next shape.
  MutableImageView place(const Image& image);
  /// Passes if such a copy has these samples, narrowed, and nothing around it has changed.
  testing::AssertionResult has(const ImageView& placed, const Samples& expected,
                               double tolerance = 0) const;

  std::mt19937 random_{6};

 private:
  struct Placed {
    ImageView view;
    std::function<Image()> gather;
  };

  std::optional<ArrayOps> ops_;
  Layout layout_ = Layout::dense;
  std::vector<Placed> placed_;
};

}  // namespace haliflow::test
