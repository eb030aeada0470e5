// Operations that read a pixel's neighbours.

#include <cmath>

#include "kernels/box_transposed.h"
#include "kernels/window_transposed.h"
#include "src/array/rows.h"
#include "src/array/scalars.h"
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

void check_filtered(const Launcher& launcher, const ImageView& image) {
  launcher.check(image, "the image");
  require(image.type() != SampleType::f64, "the image", "f64",
          "this filter computes in f32: convert it first");
}

/// For a kernel that takes the channels, `arguments`, the image and the output. Types that have
/// none go through f32.
template <typename Function, typename... Arguments>
void filter_rows(Launcher& launcher, Operation operation, const ImageView& image,
                 const MutableImageView& out, const Arguments&... arguments) {
  const bool is_direct = array::find_row(operation, image.type(), out.type()) != nullptr;
  const SampleType type = is_direct ? image.type() : SampleType::f32;
  const ImageView source = launcher.in_rows(launcher.as_type(image, type));
  const bool writes_out =
      out.type() == type && array::is_in_rows(out) && out.data() != source.data();
  const MutableImageView result = writes_out ? out : launcher.temporary(out.format(), type);
  launcher.queue().launch(array::kernel_of<Function>(operation, type, type),
                          channel_count(image.channels()), arguments..., array::as_rows(source),
                          array::as_rows(result));
  if (!writes_out) {
    launcher.convert(result, out);
  }
}

/// `transposing` is the solvers' own kernel, which is the faster for a wide window.
template <typename Kernel>
void smooth(Launcher& launcher, const Kernel& transposing, int radius, double sigma,
            const ImageView& image, const MutableImageView& out) {
  check_filtered(launcher, image);
  launcher.check_output(out, image);
  const Filter& filter = launcher.filter(radius, sigma);
  launcher.run([&] {
    if (filter.radius() <= array::kMostSmoothingRadius) {
      filter_rows<array::SmoothFunction>(launcher, Operation::smooth, image, out, filter.taps(),
                                         filter.radius());
      return;
    }
    const int channels = channel_count(image.channels());
    const Planes planes = scratch_planes(launcher, {image.width(), image.height()}, channels);
    const Planes turned = scratch_planes(launcher, {image.height(), image.width()}, channels);
    const MutableImageView view = as_view(planes, image.channels(), image.location());
    launcher.convert(image, view);
    launcher.queue().launch(transposing, planes, filter.taps(), filter.radius(), turned);
    launcher.queue().launch(transposing, turned, filter.taps(), filter.radius(), planes);
    launcher.convert(view, out);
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
  smooth(*launcher_, kernels::window_transposed, radius, sigma, image, out);
}

void ArrayOps::box_filter(const ImageView& image, const MutableImageView& out, int size) {
  smooth(*launcher_, kernels::box_transposed, radius_of(size), 0, image, out);
}

void ArrayOps::resize(const ImageView& image, const MutableImageView& out) {
  check_filtered(*launcher_, image);
  launcher_->check(out, "the output", out.format(), out.type(), channel_count(image.channels()));
  array::check_overlap(out, image);
  launcher_->run(
      [&] { filter_rows<array::ResizeFunction>(*launcher_, Operation::resize, image, out); });
}

}  // namespace haliflow
