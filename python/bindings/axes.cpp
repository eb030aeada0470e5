#include "python/bindings/axes.h"

#include <algorithm>

#include "src/rules.h"

namespace haliflow::python {
namespace {

bool may_be_channels(std::int64_t extent) {
  return extent >= 1 && extent <= 4;
}

[[noreturn]] void refuse_shape(std::string_view name, Shape shape, std::string_view rule) {
  refuse(name, "of shape " + to_string(shape), rule);
}

}  // namespace

std::string_view without_batch(std::string_view layout) {
  return layout.substr(layout.starts_with('N') ? 1 : 0);
}

std::string to_string(Shape shape) {
  std::string text = "(";
  for (const std::int64_t extent : shape) {
    text.append(text.size() > 1 ? ", " : "").append(std::to_string(extent));
  }
  return text + (shape.size() == 1 ? ",)" : ")");
}

Axes::Axes(const Layout& stated, Batching batching) : stated_(stated), batching_(batching) {
  if (stated) {
    const std::string_view image = without_batch(*stated);
    require(image == "HW" || image == "HWC" || image == "CHW", "layout", *stated,
            "must be HW, HWC, CHW, NHW, NHWC or NCHW");
    if (image != "HW") {
      is_planar_ = image == "CHW";
    }
  }
}

void Axes::begin(Shape shape, std::string_view name, bool is_listed) {
  has_begun_ = true;
  const bool needs_axis = batching_ == Batching::required && !is_listed;
  if (stated_) {
    const std::string_view layout = is_listed ? without_batch(*stated_) : *stated_;
    if (shape.size() != layout.size()) {
      refuse_shape(name, shape, "must have the axes " + std::string(layout));
    }
    is_batched_ = is_listed || layout.starts_with('N');
    require(is_batched_ || !needs_axis, "layout", layout, "must be NHW, NHWC or NCHW for a clip");
  } else {
    if (needs_axis && shape.size() == 3 && may_be_channels(shape.back())) {
      refuse_shape(name, shape, "that may be one image: state layout='NHW' if it is a clip");
    }
    is_batched_ = is_listed || needs_axis || shape.size() == 4;
  }
  if (is_batched_ && batching_ == Batching::refused) {
    refuse(name, "a batch", "must be one image: HW, HWC or CHW");
  }
}

Places Axes::places_in(Shape shape, std::string_view name, bool is_listed) {
  if (!has_begun_) {
    begin(shape, name, is_listed);
  }
  require(is_batched_ || !is_listed, name, "in a list", "the call's first array is one image");
  const int first = is_batched_ && !is_listed ? 1 : 0;
  const std::optional<int> batch = first == 1 ? std::optional(0) : std::nullopt;
  if (std::ssize(shape) == first + 2) {
    return {batch, first, first + 1, std::nullopt};
  }
  if (std::ssize(shape) != first + 3) {
    refuse_shape(name, shape, batch ? "must be NHW, NHWC or NCHW" : "must be HW, HWC or CHW");
  }
  if (!is_planar_) {
    if (may_be_channels(shape[first]) == may_be_channels(shape.back())) {
      refuse_shape(
          name, shape,
          may_be_channels(shape.back())
              ? "that is ambiguous, as its channels may be first or last: state the layout"
              : "must have 1 to 4 channels, first or last; grey batches need layout='NHW'");
    }
    is_planar_ = may_be_channels(shape[first]);
  }
  const Places places = *is_planar_ ? Places{batch, first + 1, first + 2, first}
                                    : Places{batch, first, first + 1, first + 2};
  if (!may_be_channels(shape[*places.channel])) {
    refuse_shape(name, shape,
                 *is_planar_ ? "must have 1 to 4 channels before its rows, as the layout is CHW"
                             : "must have 1 to 4 channels last, as the layout is HWC");
  }
  return places;
}

std::vector<std::int64_t> Axes::shape_of(int count, const ImageFormat& format,
                                         bool has_channel_axis) const {
  std::vector<std::int64_t> shape = {count, format.height, format.width};
  if (const int channels = channel_count(format.channels); has_channel_axis || channels > 1) {
    shape.insert(is_planar() ? shape.begin() + 1 : shape.end(), channels);
  }
  if (!is_batched_) {
    shape.erase(shape.begin());
  }
  return shape;
}

bool Axes::fit(Shape shape, int count, const ImageFormat& format) {
  const auto fits = [&](bool has_channel_axis) {
    return std::ranges::equal(shape, shape_of(count, format, has_channel_axis));
  };
  // If both sides fit, `places_in` refuses the shape.
  if (!is_planar_ && !fits(false) && !fits(true)) {
    is_planar_ = true;
    if (!fits(true)) {
      is_planar_.reset();
    }
  }
  return fits(false) || fits(true);
}

}  // namespace haliflow::python
