#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "haliflow/disparity_report.h"
#include "src/io/disparity.h"
#include "src/io/pixels.h"
#include "src/rules.h"

namespace haliflow {
namespace {

/// Evenly spaced, from far to near.
constexpr std::array<std::array<float, 3>, 6> kRamp = {
    {{40, 30, 120}, {40, 120, 240}, {40, 220, 180}, {190, 240, 60}, {250, 150, 30}, {170, 20, 10}}};

/// The least and the greatest finite value.
std::pair<float, float> range_of(const Image& floats) {
  float least = std::numeric_limits<float>::infinity();
  float greatest = -least;
  for (const float value : io::samples_of<float>(floats)) {
    if (std::isfinite(value)) {
      least = std::min(least, value);
      greatest = std::max(greatest, value);
    }
  }
  return {least, greatest};
}

}  // namespace

Image disparity_picture(const ImageView& disparity) {
  const Image values = io::host_map(disparity, "the disparity");
  const auto [least, greatest] = range_of(values);
  const double steps = greatest > least ? (kRamp.size() - 1) / (double{greatest} - least) : 0;
  Image picture({values.width(), values.height(), SampleType::u8, Channels::rgb});
  auto pixel = io::samples_of<std::uint8_t>(picture).begin();
  for (const float value : io::samples_of<float>(values)) {
    const double position = std::isfinite(value) ? (double{value} - least) * steps : 0;
    const std::size_t below = std::min(static_cast<std::size_t>(position), kRamp.size() - 2);
    for (int c = 0; c < 3; ++c) {
      const double level =
          std::lerp(kRamp[below][c], kRamp[below + 1][c], position - static_cast<double>(below));
      *pixel++ = std::isfinite(value) ? static_cast<std::uint8_t>(std::lround(level)) : 0;
    }
  }
  return picture;
}

BadPixels bad_pixels(const ImageView& disparity, const ImageView& truth,
                     const std::optional<ImageView>& mask, double threshold) {
  require_range("threshold", threshold, 0, 1e9);
  const Image found = io::host_map(disparity, "the disparity");
  const Image expected = io::host_floats(io::host_map(truth, "the truth"), "the truth", found);
  const auto levels =
      mask ? std::optional(io::host_floats(*mask, "the mask", found)) : std::nullopt;
  const auto is_marked = [&, brightest = levels ? io::brightest_colour(*levels) : 0](int x, int y) {
    return !levels || (brightest > 0 && levels->at<float>(x, y) == brightest);
  };
  std::int64_t bad = 0;
  std::int64_t pixels = 0;
  for (int y = 0; y < found.height(); ++y) {
    for (int x = 0; x < found.width(); ++x) {
      if (const double target = expected.at<float>(x, y);
          std::isfinite(target) && is_marked(x, y)) {
        bad += std::abs(found.at<float>(x, y) - target) <= threshold ? 0 : 1;
        ++pixels;
      }
    }
  }
  if (pixels == 0) {
    throw InvalidArgument(mask ? "the truth has no known pixel where the mask is brightest"
                               : "the truth has no known pixel");
  }
  return {100.0 * static_cast<double>(bad) / static_cast<double>(pixels), pixels};
}

}  // namespace haliflow
