#include "generators/array/array_kernel.h"
#include "schedules/per_pixel.h"

namespace haliflow::array {

/// A copy between any strides.
class Move : public ArrayKernel<Move> {
 public:
  void configure() {
    source_ = add_input<Buffer<>>("source", from(), 3);
    moved_ = add_output<Buffer<>>("moved", from(), 3);
  }

  void generate() {
    (*moved_)(x, y, c) = (*source_)(x, y, c);

    is_strided(*source_);
    is_strided(*moved_);
    apply_schedule(
        PerPixel{.output = *moved_,
                 .padded = false,
                 .is_dense = source_->dim(0).stride() == 1 && moved_->dim(0).stride() == 1});
  }

 private:
  Input<Buffer<>>* source_ = nullptr;
  Output<Buffer<>>* moved_ = nullptr;
};

}  // namespace haliflow::array

HALIDE_REGISTER_GENERATOR(haliflow::array::Move, kernel)
