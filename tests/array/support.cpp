#include "tests/array/support.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "src/sample_types.h"
#include "src/views.h"

namespace haliflow::test {

Exact sample(const ImageView& image, int x, int y, int channel) {
  return with_sample_type(image.type(),
                          [&]<typename T>(T) { return Exact{1} * image.at<T>(x, y, channel); });
}

Exact narrowed(SampleType type, Exact value) {
  return with_sample_type(type, [&]<typename T>(T) -> Exact {
    using Limits = std::numeric_limits<T>;
    if constexpr (Limits::is_integer) {
      return std::isnan(value) ? 0
                               : std::clamp<Exact>(std::rint(value), Limits::min(), Limits::max());
    } else {
      return static_cast<T>(value);
    }
  });
}

void ArrayTest::SetUp() {
  DeviceTest::SetUp();
  if (!IsSkipped()) {
    ops_.emplace(device());
  }
}

void ArrayTest::for_each_shape(SampleType type,
                               const std::function<void(const ImageFormat&)>& check) {
  for (const Channels channels : kByCount) {
    const std::vector<std::tuple<int, int, Layout>> shapes = {
        {32, 5, Layout::dense},
        {48, 6, Layout::aligned_rows},
        {uniform(random_, 1, 33), uniform(random_, 1, 4), Layout::scattered},
        {uniform(random_, 1, 3), uniform(random_, 1, 40), Layout::aligned_rows},
        {channels == Channels::grey ? 1700 : uniform(random_, 60, 140), uniform(random_, 1, 2),
         Layout::dense}};
    for (const auto& [width, height, layout] : shapes) {
      const ImageFormat format{width, height, type, channels};
      SCOPED_TRACE(to_string(format) + ", layout " + std::to_string(static_cast<int>(layout)));
      layout_ = layout;
      check(format);
      ops().synchronize();
      placed_.clear();
    }
  }
  layout_ = Layout::dense;
}

Image ArrayTest::random_samples(ImageFormat format, SampleType type, bool with_specials) {
  format.type = type;
  const std::array<double, 6> specials = {NAN, INFINITY, -INFINITY, 1e-40, -0.0, 3e38};
  return make_image(format, [&](int, int, int) {
    const int kind = uniform(random_, 0, 9);
    if (kind == 0 && (with_specials || !is_float(type))) {
      return static_cast<double>(narrowed(type, specials[uniform(random_, 0, 5)]));
    }
    const int reach = kind < 5 ? 6 : kind < 8 || is_float(type) ? 600 : 140000;
    return static_cast<double>(
        narrowed(type, uniform(random_, -reach, reach) / (kind == 7 ? 3.0L : 2.0L)));
  });
}

Image ArrayTest::random_mask(const ImageFormat& format) {
  return make_image({format.width, format.height},
                    [&](int, int, int) { return 64 * uniform(random_, 0, 2); });
}

MutableImageView ArrayTest::place(const Image& image) {
  if (layout_ == Layout::scattered) {
    const auto scattered = std::make_shared<ScatteredImage>(image, device().location(), random_);
    placed_.push_back({scattered->view(), [scattered] { return scattered->gather(); }});
    return scattered->view();
  }
  // The frame around it must stay as it is.
  ImageFormat format = image.format();
  format.width = layout_ == Layout::dense ? format.width : (format.width + 31) / 16 * 16;
  ++format.height;
  const auto framed = [format](const ImageView& content) {
    Image whole = make_image(format, [](int, int, int) { return 77; });
    copy(content, whole.crop(0, 0, content.width(), content.height()));
    return whole;
  };
  const Image whole(framed(image), device().location());
  const MutableImageView view = whole.crop(0, 0, image.width(), image.height());
  placed_.push_back({view, [=] {
                       Image content(view, Location::host());
                       EXPECT_TRUE(same_bits(whole, framed(content))) << "written outside the view";
                       return content;
                     }});
  return view;
}

testing::AssertionResult ArrayTest::has(const ImageView& placed, const Samples& expected,
                                        double tolerance) const {
  const Image image = std::ranges::find(placed_, placed.data(), [](const Placed& each) {
                        return each.view.data();
                      })->gather();
  const int channels = channel_count(image.channels());
  for (int i = 0; i < image.width() * image.height() * channels; ++i) {
    const int x = i / channels % image.width();
    const int y = i / channels / image.width();
    const Exact found = sample(image, x, y, i % channels);
    const Exact wanted = narrowed(image.type(), expected(x, y, i % channels));
    if (found != wanted && !(std::isnan(found) && std::isnan(wanted)) &&
        !(std::abs(found - wanted) <= tolerance)) {
      return testing::AssertionFailure()
             << to_string(image.type()) << " has " << found << " at (" << x << ", " << y << ", "
             << i % channels << "), not " << wanted;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace haliflow::test
