#include "tests/support/images.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <future>

#include "src/sample_types.h"

namespace haliflow::test {
namespace {

constexpr int kFiller = 0xa5;

void for_each_sample(const ImageFormat& format, const std::function<void(int, int, int)>& visit) {
  for (int y = 0; y < format.height; ++y) {
    for (int x = 0; x < format.width; ++x) {
      for (int channel = 0; channel < channel_count(format.channels); ++channel) {
        visit(x, y, channel);
      }
    }
  }
}

}  // namespace

Image make_image(const ImageFormat& format, const std::function<double(int, int, int)>& value) {
  Image image(format);
  for_each_sample(format, [&](int x, int y, int channel) {
    const double sample = value(x, y, channel);
    with_sample_type(format.type, [&]<typename T>(T) {
      image.at<T>(x, y, channel) =
          is_float(format.type) ? static_cast<T>(sample) : static_cast<T>(std::lround(sample));
    });
  });
  return image;
}

Image uniform_flow(int width, int height, double u, double v) {
  return make_image(flow_format(width, height),
                    [&](int, int, int channel) { return channel == 0 ? u : v; });
}

Image random_image(const ImageFormat& format, std::mt19937& random) {
  const int largest = format.type == SampleType::u8 ? 255 : 65535;
  const double unit = format.type == SampleType::f32 ? 1.0 / largest : 1;
  return make_image(format, [&](int, int, int) { return uniform(random, 0, largest) * unit; });
}

int uniform(std::mt19937& random, int least, int most) {
  return std::uniform_int_distribution(least, most)(random);
}

std::vector<std::byte> bytes_of(const ImageView& image) {
  std::vector<std::byte> bytes(Strides::interleaved(image.format()).row * image.height());
  copy(image, MutableImageView(bytes.data(), image.format()));
  return bytes;
}

testing::AssertionResult same_bits(const ImageView& a, const ImageView& b) {
  if (a.format() == b.format() && bytes_of(a) == bytes_of(b)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "the images differ, at " << a.width() << "x" << a.height();
}

void expect_serial_results_at_once(const std::vector<std::function<Image()>>& jobs) {
  std::vector<std::future<Image>> running;
  running.reserve(jobs.size());
  for (const auto& job : jobs) {
    running.push_back(std::async(std::launch::async, job));
  }
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Image concurrent = running[i].get();
    EXPECT_TRUE(same_bits(concurrent, jobs[i]())) << "job " << i;
  }
}

double distance(const ImageView& flow, const ImageView& truth, int margin) {
  const auto inner = [&](const ImageView& view) {
    return view.crop(margin, margin, view.width() - 2 * margin, view.height() - 2 * margin);
  };
  return endpoint_error(inner(flow), inner(truth)).mean;
}

ScatteredImage::Placement ScatteredImage::place(const ImageFormat& format, std::mt19937& random) {
  Placement placement;
  const std::ptrdiff_t sample = byte_count(format.type);
  std::array<std::pair<std::ptrdiff_t*, int>, 3> axes = {
      {{&placement.strides.channel, channel_count(format.channels)},
       {&placement.strides.pixel, format.width},
       {&placement.strides.row, format.height}}};
  // Interleaved, planar, or now and then in any order.
  const int layout = uniform(random, 0, 4);
  if (layout == 0) {
    std::shuffle(axes.begin(), axes.end(), random);
  } else if (layout == 1) {
    std::rotate(axes.begin(), axes.begin() + 1, axes.end());
  }
  placement.offset = sample * uniform(random, 0, 7);
  std::ptrdiff_t span = sample;
  for (const auto& [stride, extent] : axes) {
    span += uniform(random, 0, 2) == 0 ? sample * uniform(random, 1, 5) : 0;
    const bool backwards = uniform(random, 0, 5) == 0;
    *stride = backwards ? -span : span;
    placement.offset += backwards ? span * (extent - 1) : 0;
    span *= extent;
  }
  constexpr int kBlockWidth = 256;
  placement.block = {kBlockWidth, static_cast<int>(span / kBlockWidth) + 2};
  return placement;
}

MutableImageView ScatteredImage::view_in(const Image& block, const ImageFormat& format) const {
  return {static_cast<std::byte*>(block.data()) + placement_.offset, format, placement_.strides,
          block.location()};
}

ScatteredImage::ScatteredImage(const ImageView& content, Location location, std::mt19937& random)
    : placement_(place(content.format(), random)),
      block_(placement_.block, location),
      view_(view_in(block_, content.format())) {
  const Image block = make_image(placement_.block, [](int, int, int) { return kFiller; });
  const MutableImageView scattered = view_in(block, content.format());
  for_each_sample(content.format(), [&](int x, int y, int channel) {
    std::memcpy(scattered.address(x, y, channel), content.address(x, y, channel),
                byte_count(content.type()));
  });
  copy(block, block_);
}

Image ScatteredImage::gather() const {
  const Image block(block_, Location::host());
  const MutableImageView scattered = view_in(block, view_.format());
  Image content(view_.format());
  for_each_sample(content.format(), [&](int x, int y, int channel) {
    std::memcpy(content.address(x, y, channel), scattered.address(x, y, channel),
                byte_count(content.type()));
    std::memset(scattered.address(x, y, channel), kFiller, byte_count(content.type()));
  });
  const std::vector<std::byte> rest = bytes_of(block);
  EXPECT_EQ(std::ranges::count(rest, std::byte{kFiller}), std::ssize(rest))
      << "written outside the view";
  return content;
}

}  // namespace haliflow::test
