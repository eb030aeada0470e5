#include "schedules/array/resize.h"
#include "generators/array/array_kernel.h"
#include "generators/array/formats.h"

namespace haliflow::array {

/// Bilinear resampling in floats, with pixel centres aligned and the edge repeated. Unlike the
/// solvers' own, it works on the caller's rows, and so in one pass over memory.
class Resize : public ArrayKernel<Resize> {
 public:
  Input<int> folded_channels{"folded_channels"};

  void configure() {
    image_ = add_input<Buffer<>>("image", from(), 2);
    result_ = add_output<Buffer<>>("result", to(), 2);
  }

  void generate() {
    const Expr pixel = clamp(folded_channels, 1, kMostChannels);
    Resizing stages{.result = *result_, .source_width = image_->width()};

    const Tuple rows = neighbours(y, result_->height(), image_->height());
    stages.line(x, y) =
        between(cast<float>((*image_)(x, rows[0])), cast<float>((*image_)(x, rows[1])), rows[2]);

    const Expr column = quotient(x, pixel);
    const Expr channel = x - column * pixel;
    const Tuple columns = neighbours(column, result_->width() / pixel, image_->width() / pixel);
    stages.sources(x) = {columns[0] * pixel + channel, columns[1] * pixel + channel, columns[2]};
    const auto source = [&](int side) {
      return stages.line(unsafe_promise_clamped(stages.sources(x)[side], 0, image_->width() - 1),
                         y);
    };
    stages.result(x, y) = saturate(to(), between(source(0), source(1), stages.sources(x)[2]));

    are_rows({*image_, *result_});
    apply_schedule(stages);
  }

 private:
  /// A float that is not finite reaches only the results that give it some weight.
  Expr between(const Expr& first, const Expr& second, const Expr& share) const {
    return from().is_float() ? select(exactly(first == second) || share == 0, first,
                                      exactly(first * (1 - share) + second * share))
                             : mix(first, second, share);
  }

  /// Along one axis, the source's pixels before and after one of the result's, and the share of the
  /// second.
  static Tuple neighbours(const Expr& index, const Expr& length, const Expr& source_length) {
    const Expr position = (index + 0.5F) * (cast<float>(source_length) / length) - 0.5F;
    const Expr before = cast<int>(floor(position));
    return {clamp(before, 0, source_length - 1), clamp(before + 1, 0, source_length - 1),
            position - floor(position)};
  }

  Input<Buffer<>>* image_ = nullptr;
  Output<Buffer<>>* result_ = nullptr;
};

}  // namespace haliflow::array

HALIDE_REGISTER_GENERATOR(haliflow::array::Resize, kernel)
