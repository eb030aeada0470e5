// From callers' images to the solvers' planes.
#pragma once

#include <cstdint>

#include "haliflow/image.h"
#include "runtime/queue.h"
#include "runtime/workspace.h"

namespace haliflow {

/// A view as kernels take it, with its channels as they lie.
runtime::Array as_array(const ImageView& view);

/// Throws InvalidArgument unless `full_scale` is 0, for automatic, or a usable value of white.
void check_full_scale(double full_scale);

/// Turns a pair of images of any type into grey planes, with white at 255.
class GreyIngest {
 public:
  explicit GreyIngest(double full_scale) : full_scale_(full_scale) {}

  void lay_out(runtime::Layout& layout);
  /// Fills the two planes of `pair`. The images are on the queue's device.
  void enqueue(runtime::Queue& queue, const ImageView& first, const ImageView& second,
               const runtime::Planes& pair) const;

 private:
  void find_gain(runtime::Queue& queue, std::initializer_list<ImageView> images) const;
  void convert(runtime::Queue& queue, const ImageView& image, const runtime::Planes& grey) const;

  double full_scale_;
  std::int32_t* magnitude_counts_ = nullptr;
  float* found_gain_ = nullptr;
};

}  // namespace haliflow
