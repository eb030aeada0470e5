#include "python/bindings/array/ops.h"

namespace haliflow::python {
namespace {

using enum SampleType;

/// `adapt` changes the result's format from that of the image.
template <typename Adapt, typename Apply>
Array filter(Ops& self, nb::handle image, nb::handle out, nb::handle dtype, const Layout& layout,
             const Adapt& adapt, const Apply& apply) {
  Call call(layout);
  const Images from = call.read(image, "image", Role::any);
  ImageFormat usual = from.format();
  adapt(usual);
  Wanted wanted = typed(from, dtype, usual.type);
  wanted.format.width = usual.width;
  wanted.format.height = usual.height;
  const Output to = call.write(out, wanted);
  return self.fill(call, to, [&](ArrayOps& ops, int i) { apply(ops, from[i], to[i]); });
}

void unchanged(ImageFormat& /*format*/) {}

}  // namespace

void add_filters(nb::class_<Ops>& bound) {
  bound.def(
      "laplacian",
      [](Ops& self, const Arrays& image, int size, double scale, double offset, const Array& out,
         nb::handle dtype, const Layout& layout) {
        return filter(
            self, image, out, dtype, layout,
            [](ImageFormat& format) {
              format.type = format.type == s32 || format.type == f64 ? f64 : f32;
            },
            [&](ArrayOps& ops, auto& from, auto& to) {
              ops.laplacian(from, to, size, scale, offset);
            });
      },
      "image"_a, "size"_a = 1, nb::kw_only(), "scale"_a = 1.0, "offset"_a = 0.0,
      "out"_a = nb::none(), "dtype"_a = nb::none(), "layout"_a = nb::none(),
      "OpenCV's kernel of size 1, 3, 5 or 7, times scale, plus offset; in floats by default.");
  bound.def(
      "gaussian_blur",
      [](Ops& self, const Arrays& image, double sigma, int size, const Array& out, nb::handle dtype,
         const Layout& layout) {
        return filter(
            self, image, out, dtype, layout, unchanged,
            [&](ArrayOps& ops, auto& from, auto& to) { ops.gaussian_blur(from, to, sigma, size); });
      },
      "image"_a, "sigma"_a, "size"_a = 0, nb::kw_only(), "out"_a = nb::none(),
      "dtype"_a = nb::none(), "layout"_a = nb::none(),
      "With the edge repeated. `size` is odd; 0 reaches to 4 sigma.");
  bound.def(
      "box_filter",
      [](Ops& self, const Arrays& image, int size, const Array& out, nb::handle dtype,
         const Layout& layout) {
        return filter(self, image, out, dtype, layout, unchanged,
                      [&](ArrayOps& ops, auto& from, auto& to) { ops.box_filter(from, to, size); });
      },
      "image"_a, "size"_a, nb::kw_only(), "out"_a = nb::none(), "dtype"_a = nb::none(),
      "layout"_a = nb::none(), "The mean of an odd square, with the edge repeated.");
  bound.def(
      "resize",
      [](Ops& self, const Arrays& image, int width, int height, const Array& out, nb::handle dtype,
         const Layout& layout) {
        return filter(
            self, image, out, dtype, layout,
            [&](ImageFormat& format) { format = {width, height, format.type, format.channels}; },
            [](ArrayOps& ops, auto& from, auto& to) { ops.resize(from, to); });
      },
      "image"_a, nb::kw_only(), "width"_a, "height"_a, "out"_a = nb::none(), "dtype"_a = nb::none(),
      "layout"_a = nb::none(), "Bilinear, with pixel centres aligned.");
}

}  // namespace haliflow::python
