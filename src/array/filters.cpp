// Operations that read a pixel's neighbours.

#include <cmath>

#include "kernels/box_transposed.h"
#include "kernels/window_transposed.h"
#include "src/array/rows.h"
#include "src/array/scalars.h"
#include "src/flow/resize.h"
#include "src/rules.h"
#include "src/sample_types.h"
#include "src/views.h"

namespace haliflow {
namespace {

using array::Launcher;
using array::Operation;
using runtime::Planes;

Planes scratch_planes(Launcher& launcher, runtime::Size size, int count) {
  Planes planes{nullptr, size, count};
  planes.data = static_cast<float*>(launcher.scratch(planes.bytes()));
  return planes;
}

/// Runs `filter` from the image's planes to those of the output.
template <typename Function>
void on_planes(Launcher& launcher, const ImageView& image, const MutableImageView& out,
               const Function& filter) {
  require(image.type() != SampleType::f64, "the image", "f64",
          "this filter computes in f32: convert it first");
  launcher.run([&] {
    const int channels = channel_count(image.channels());
    const Planes from = scratch_planes(launcher, {image.width(), image.height()}, channels);
    const Planes to = scratch_planes(launcher, {out.width(), out.height()}, channels);
    launcher.convert(image, as_view(from, image.channels(), image.location()));
    filter(from, to);
    launcher.convert(as_view(to, out.channels(), out.location()), out);
  });
}

template <typename Kernel>
void smooth(Launcher& launcher, const Kernel& kernel, const Weights& weights,
            const ImageView& image, const MutableImageView& out) {
  launcher.check(image, "the image");
  launcher.check_output(out, image);
  on_planes(launcher, image, out, [&](const Planes& from, const Planes& to) {
    const Filter& filter = launcher.filter(weights);
    const Planes turned = scratch_planes(launcher, {from.size.height, from.size.width}, from.count);
    launcher.queue().launch(kernel, from, filter.taps(), filter.radius(), turned);
    launcher.queue().launch(kernel, turned, filter.taps(), filter.radius(), to);
  });
}

int radius_of(int size) {
  require(size >= 1 && size <= 1001 && size % 2 == 1, "size", size, "must be odd, from 1 to 1001");
  return size / 2;
}

}  // namespace

void ArrayOps::laplacian(const ImageView& image, const MutableImageView& out, int size,
                         double scale, double offset) {
  launcher_->check(image, "the image");
  launcher_->check_output(out, image);
  require(size == 1 || size == 3 || size == 5 || size == 7, "size", size, "must be 1, 3, 5 or 7");
  const Operation operation = std::array{Operation::laplacian_1, Operation::laplacian_3,
                                         Operation::laplacian_5, Operation::laplacian_7}[size / 2];
  // A GPU thread takes four rows.
  const array::MapArguments arguments{
      .parameters = {scale, offset},
      .flags = scale == 1 && offset == 0 ? 0 : 1,
      .is_uniform = channel_count(image.channels()) == 1 && image.height() >= 4,
      .is_pointwise = false};
  launcher_->run([&] {
    if (array::find_row(operation, image.type(), out.type()) != nullptr &&
        out.data() != image.data()) {
      launcher_->map(operation, {image}, out, arguments);
      return;
    }
    // A float holds any response of bytes exactly, and a double any of wider integers.
    const bool fits_floats = (byte_count(image.type()) == 1 || image.type() == SampleType::f32) &&
                             out.type() != SampleType::f64;
    const SampleType type = fits_floats ? SampleType::f32 : SampleType::f64;
    const MutableImageView response = launcher_->temporary(out.format(), type);
    launcher_->map(operation, {launcher_->as_type(image, type)}, response, arguments);
    launcher_->convert(response, out);
  });
}

void ArrayOps::gaussian_blur(const ImageView& image, const MutableImageView& out, double sigma,
                             int size) {
  require_range("sigma", sigma, 0.1, 125);
  const int radius = size == 0 ? static_cast<int>(std::ceil(4 * sigma)) : radius_of(size);
  smooth(*launcher_, kernels::window_transposed, gaussian_weights(radius, sigma), image, out);
}

void ArrayOps::box_filter(const ImageView& image, const MutableImageView& out, int size) {
  smooth(*launcher_, kernels::box_transposed, box_weights(radius_of(size)), image, out);
}

void ArrayOps::resize(const ImageView& image, const MutableImageView& out) {
  launcher_->check(image, "the image");
  launcher_->check(out, "the output", out.format(), out.type(), channel_count(image.channels()));
  array::check_overlap(out, image);
  on_planes(*launcher_, image, out, [&](const Planes& from, const Planes& to) {
    haliflow::resize(launcher_->queue(), from, to, Resampling::centred, size_ratio(from, to),
                     {1, 1});
  });
}

}  // namespace haliflow
