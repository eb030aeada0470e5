#include "generators/array/array_kernel.h"
#include "schedules/array/map.h"

namespace haliflow::array {

/// An image for each channel.
class Split : public ArrayKernel<Split> {
 public:
  /// As for a map.
  Input<bool> is_plain{"is_plain"};

  void configure() {
    image_ = add_input<Buffer<>>("image", from(), 2);
    planes_ = add_output<Func>("planes", std::vector<Type>(channels, from()), 2);
  }

  void generate() {
    std::vector<Expr> values;
    for (int channel = 0; channel < channels; ++channel) {
      values.push_back((*image_)(x * channels + channel, y));
    }
    Func planes = *planes_;
    planes(x, y) = Tuple(values);

    are_rows({*image_, planes.output_buffers()[0]});
    apply_schedule(Mapping{planes, 1, run_of(image_->type().bytes()), is_plain});
  }

 private:
  Input<Buffer<>>* image_ = nullptr;
  Output<Func>* planes_ = nullptr;
};

}  // namespace haliflow::array

HALIDE_REGISTER_GENERATOR(haliflow::array::Split, kernel)
