#include "tests/extract/reference.h"

#include <algorithm>
#include <cmath>

#include "tests/io/support.h"

namespace haliflow::reference {
namespace {

double nearest_byte(double value) {
  return std::clamp(std::nearbyint(value), 0.0, 255.0);
}

int adaptive_bound(const ImageView& flow, int axis) {
  double largest = 0;
  for (int y = 0; y < flow.height(); ++y) {
    for (int x = 0; x < flow.width(); ++x) {
      largest = std::max<double>(largest, std::abs(flow.at<float>(x, y, axis)));
    }
  }
  const double reach = std::min<double>(largest, axis == 0 ? flow.width() : flow.height());
  const int bound = std::min(1020, 4 * static_cast<int>(std::ceil(reach * 128 / 127 / 4)));
  return bound % 8 == 0 ? bound + 4 : bound;
}

}  // namespace

Image resized_frame(const ImageView& frame, int width, int height, SampleType type) {
  const io_test::Pixels source = io_test::pixels_of(frame);
  return test::make_image({width, height, type, frame.channels()}, [&](int x, int y, int channel) {
    const double at_x = (x + 0.5) * frame.width() / width - 0.5;
    const double at_y = (y + 0.5) * frame.height() / height - 0.5;
    double sum = 0;
    for (const int row : {std::floor(at_y), std::floor(at_y) + 1}) {
      for (const int column : {std::floor(at_x), std::floor(at_x) + 1}) {
        sum += (1 - std::abs(at_x - column)) * (1 - std::abs(at_y - row)) *
               source.at(std::clamp(column, 0, frame.width() - 1),
                         std::clamp(row, 0, frame.height() - 1), channel);
      }
    }
    return type == SampleType::f32 ? sum : std::round(sum);
  });
}

Image bounded_levels(const ImageView& flow, int axis, double bound) {
  return test::make_image({flow.width(), flow.height()}, [&](int x, int y, int /*channel*/) {
    return nearest_byte(255 * (flow.at<float>(x, y, axis) + bound) / (2 * bound));
  });
}

Image adaptive_colours(const ImageView& flow) {
  const std::array bounds = {adaptive_bound(flow, 0), adaptive_bound(flow, 1)};
  const ImageFormat format{flow.width(), flow.height(), SampleType::u8, Channels::rgb};
  return test::make_image(format, [&](int x, int y, int channel) {
    const int axis = 2 - channel;
    return channel == 0 ? bounds[y <= flow.height() / 2 ? 0 : 1] / 4.0
                        : nearest_byte(128 + 128.0 * flow.at<float>(x, y, axis) / bounds[axis]);
  });
}

}  // namespace haliflow::reference
