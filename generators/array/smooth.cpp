#include "schedules/array/smooth.h"
#include "generators/array/array_kernel.h"
#include "generators/array/formats.h"
#include "generators/taps.h"

namespace haliflow::array {

/// A symmetric filter down the columns and then along the rows, in floats, with the edge repeated.
/// Unlike the solvers' own, it works on the caller's rows, and so in one pass over memory.
class Smooth : public ArrayKernel<Smooth> {
 public:
  Input<int> folded_channels{"folded_channels"};
  Input<Buffer<float, 1>> taps{"taps"};
  Input<int> radius{"radius"};

  void configure() {
    image_ = add_input<Buffer<>>("image", from(), 2);
    result_ = add_output<Buffer<>>("result", to(), 2);
  }

  void generate() {
    const Expr width = image_->width();
    const Expr reach = clamp(radius, 0, kMostSmoothingRadius);
    const Expr pixel = clamp(folded_channels, 1, kMostChannels);
    Smoothing stages{.image = *image_,
                     .result = *result_,
                     .tap = RDom(1, reach, "tap"),
                     .halo = kMostSmoothingRadius * kMostChannels};
    const auto filter = [&](Func& sums, const std::function<Expr(const Expr&)>& sample) {
      sums(x, y) = taps(kTapPadding + reach) * cast<float>(sample(0));
      sums(x, y) += taps(kTapPadding + reach + stages.tap) *
                    cast<float>(sample(-stages.tap) + sample(stages.tap));
    };

    filter(stages.down, [&](const Expr& offset) {
      const Expr sample = (*image_)(x, clamp(y + offset, 0, image_->height() - 1));
      return from().is_float() ? sample : cast<int>(sample);
    });
    stages.line(x, y) = stages.down(x, y);
    const Expr channel = x - quotient(x, pixel) * pixel;
    const Expr source =
        select(x >= 0 && x < width, likely(x), select(x < 0, 0, width - pixel) + channel);
    // A line starts at a multiple of 16, so that its loads are as aligned as the image is.
    const Expr first = clamp(x, 0, width - pixel) / 16 * 16;
    stages.padded(x, y) =
        stages.line(unsafe_promise_clamped(source, first, clamp(x, pixel - 1, width - 1)), y);
    filter(stages.across, [&](const Expr& offset) { return stages.padded(x + offset * pixel, y); });
    stages.result(x, y) = saturate(to(), stages.across(x, y));

    are_rows({*image_, *result_});
    apply_schedule(stages);
  }

 private:
  Input<Buffer<>>* image_ = nullptr;
  Output<Buffer<>>* result_ = nullptr;
};

}  // namespace haliflow::array

HALIDE_REGISTER_GENERATOR(haliflow::array::Smooth, kernel)
