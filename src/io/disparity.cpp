#include "src/io/disparity.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "haliflow/csbp.h"
#include "src/io/fault.h"
#include "src/io/flow_field.h"
#include "src/io/pixels.h"
#include "src/io/png.h"
#include "src/io/samples.h"
#include "src/rules.h"
#include "src/views.h"

namespace haliflow::io {
namespace {

constexpr float kKittiSteps = 256;

}  // namespace

Image host_map(const ImageView& map, std::string_view name) {
  require(map.format() == disparity_format(map.width(), map.height()), name,
          to_string(map.format()), "must be f32 grey");
  return host_floats(map, name, map);
}

Image host_floats(const ImageView& image, std::string_view name, const ImageView& like) {
  check_view(image, name);
  check_same_size(image, name, like, "the disparity");
  const Image stored(image, Location::host());
  Image floats({image.width(), image.height(), SampleType::f32, image.channels()});
  with_sample_type(image.type(), [&]<typename T>(T /*type*/) {
    std::ranges::copy(samples_of<T>(stored), samples_of<float>(floats).begin());
  });
  return floats;
}

float brightest_colour(const Image& floats) {
  const auto samples = samples_of<float>(floats);
  const bool has_alpha = channel_count(floats.channels()) == 4;
  float brightest = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (std::isfinite(samples[i]) && !(has_alpha && i % 4 == 3)) {
      brightest = std::max(brightest, samples[i]);
    }
  }
  return brightest;
}

Image decode_disparity(const Image& stored, double scale) {
  if (scale == 0) {
    scale = stored.type() == SampleType::u16 ? kKittiSteps : 1;
  }
  const Image values = host_floats(stored, "the image", stored);
  const int last_colour = std::min(channel_count(stored.channels()), 3) - 1;
  Image disparity(disparity_format(stored.width(), stored.height()));
  for (int y = 0; y < stored.height(); ++y) {
    for (int x = 0; x < stored.width(); ++x) {
      const float* pixel = &values.at<float>(x, y);
      const bool known = std::isfinite(*pixel) && (*pixel != 0 || stored.type() == SampleType::f32);
      if (std::isfinite(*pixel) &&
          std::count(pixel + 1, pixel + 1 + last_colour, *pixel) != last_colour) {
        throw Fault("it is a colour picture, not a map of disparities");
      }
      disparity.at<float>(x, y) = known ? static_cast<float>(*pixel / scale) : kNaN;
    }
  }
  return disparity;
}

Image without_far_depths(const ImageView& depth) {
  Image near = host_map(depth, "the depth");
  const auto values = samples_of<float>(near);
  const auto is_far = [](float value) { return std::rint(value * kKittiSteps) > UINT16_MAX; };
  if (std::ranges::count_if(values, is_far) <= std::ssize(values) / 2) {
    std::ranges::replace_if(values, is_far, kNaN);
  }
  return near;
}

void write_pfm(StagedFile& file, const ImageView& map) {
  const std::string header =
      "Pf\n" + std::to_string(map.width()) + " " + std::to_string(map.height()) + "\n-1\n";
  file.write(header.data(), header.size());
  std::vector<float> row(map.width());
  for (int y = map.height() - 1; y >= 0; --y) {
    for (int x = 0; x < map.width(); ++x) {
      const float value = map.at<float>(x, y);
      row[x] = std::isfinite(value) ? value : std::numeric_limits<float>::infinity();
    }
    file.write(row.data(), row.size() * sizeof(float));
  }
}

void write_kitti_map(StagedFile& file, const ImageView& map) {
  const Image codes({map.width(), map.height(), SampleType::u16});
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      const float value = map.at<float>(x, y);
      const float code = std::rint(value * kKittiSteps);
      if (std::isfinite(value) && (code < 0 || code > UINT16_MAX)) {
        throw Fault("the value at (" + std::to_string(x) + ", " + std::to_string(y) + ") is " +
                    std::to_string(value) + ", but KITTI PNG holds 0 to 255.99; use .pfm or .npy");
      }
      // 0 means unknown, so a true 0 takes the next code.
      codes.at<std::uint16_t>(x, y) =
          std::isfinite(value) ? static_cast<std::uint16_t>(std::max(code, 1.0F)) : 0;
    }
  }
  write_png(file, codes);
}

}  // namespace haliflow::io
