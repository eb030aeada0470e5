#include <nanobind/stl/vector.h>

#include "python/bindings/array/ops.h"

namespace haliflow::python {
namespace {

/// Calls `add` with each item's one or two images, its total and its mask.
template <typename Add>
Array accumulate(Ops& self, nb::handle a, nb::handle b, nb::handle total, nb::handle mask,
                 const Layout& layout, const Add& add) {
  Call call(layout);
  const Images left = call.read(a, b ? "a" : "image", Role::any);
  const Images right = b ? call.read(b, "b", Role::any) : left;
  const Images where = call.read_if_given(mask, "mask", Role::mask);
  const Output sums = call.update(total, "total");
  return self.fill(call, sums, [&](ArrayOps& ops, int i) {
    add(ops, left[i], right[i], sums[i], where.if_given(i));
  });
}

void add_accumulators(nb::class_<Ops>& bound) {
  const auto add_simple = [&](const char* name, decltype(&ArrayOps::accumulate) operation,
                              const char* doc) {
    bound.def(
        name,
        [operation](Ops& self, const Unchecked& image, const Array& total, const Unchecked& mask,
                    const Layout& layout) {
          return accumulate(self, image, {}, total, mask, layout,
                            [&](ArrayOps& ops, auto& from, auto& /*same*/, const auto&... rest) {
                              (ops.*operation)(from, rest...);
                            });
        },
        "image"_a, "total"_a, nb::kw_only(), "mask"_a = nb::none(), "layout"_a = nb::none(), doc);
  };
  add_simple("accumulate", &ArrayOps::accumulate,
             "Adds the image to `total`, which is float32 or float64, and returns that.");
  add_simple("accumulate_square", &ArrayOps::accumulate_square, "Adds its square to `total`.");
  bound.def(
      "accumulate_product",
      [](Ops& self, const Unchecked& a, const Unchecked& b, const Array& total,
         const Unchecked& mask, const Layout& layout) {
        return accumulate(self, a, b, total, mask, layout, [](ArrayOps& ops, const auto&... all) {
          ops.accumulate_product(all...);
        });
      },
      "a"_a, "b"_a, "total"_a, nb::kw_only(), "mask"_a = nb::none(), "layout"_a = nb::none(),
      "Adds a * b to `total`.");
  bound.def(
      "accumulate_weighted",
      [](Ops& self, const Unchecked& image, double alpha, const Array& total, const Unchecked& mask,
         const Layout& layout) {
        return accumulate(self, image, {}, total, mask, layout,
                          [&](ArrayOps& ops, auto& from, auto& /*same*/, const auto&... rest) {
                            ops.accumulate_weighted(from, alpha, rest...);
                          });
      },
      "image"_a, "alpha"_a, "total"_a, nb::kw_only(), "mask"_a = nb::none(),
      "layout"_a = nb::none(), "Sets `total` to image * alpha + total * (1 - alpha).");
}

}  // namespace

void add_mixing(nb::class_<Ops>& bound) {
  add_accumulators(bound);
  bound.def(
      "multiply_spectra",
      [](Ops& self, const Arrays& a, const Arrays& b, bool conjugates_second, double scale,
         bool by_rows, const Array& out, const Layout& layout) {
        Call call(layout);
        const Images left = call.read(a, "a", Role::any);
        const Images right = call.read(b, "b", Role::any);
        const Output product = call.write(out, {left.format(), left.has_channel_axis});
        return self.fill(call, product, [&](ArrayOps& ops, int i) {
          ops.multiply_spectra(left[i], right[i], product[i], {conjugates_second, scale, by_rows});
        });
      },
      "a"_a, "b"_a, nb::kw_only(), "conjugates_second"_a = false, "scale"_a = 1.0,
      "by_rows"_a = false, "out"_a = nb::none(), "layout"_a = nb::none(),
      "The product of float spectra: complex with two channels, or in OpenCV's CCS packing.");
  bound.def(
      "blend",
      [](Ops& self, const Arrays& a, const Arrays& b, const Unchecked& weight_a,
         const Unchecked& weight_b, const Array& out, nb::handle dtype, const Layout& layout) {
        Call call(layout);
        const Images left = call.read(a, "a", Role::any);
        const Images right = call.read(b, "b", Role::any);
        const Images left_weights = call.read(weight_a, "weight_a", Role::any);
        const Images right_weights = call.read(weight_b, "weight_b", Role::any);
        const Output mix = call.write(out, typed(left, dtype, left.format().type));
        return self.fill(call, mix, [&](ArrayOps& ops, int i) {
          ops.blend(left[i], right[i], left_weights[i], right_weights[i], mix[i]);
        });
      },
      "a"_a, "b"_a, "weight_a"_a, "weight_b"_a, nb::kw_only(), "out"_a = nb::none(),
      "dtype"_a = nb::none(), "layout"_a = nb::none(),
      "(a * weight_a + b * weight_b) / (weight_a + weight_b + 1e-5), with float32 weights.");
  bound.def(
      "split",
      [](Ops& self, const Arrays& image, const std::optional<std::vector<Array>>& out,
         const Layout& layout) {
        Call call(layout);
        const Images from = call.read(image, "image", Role::any);
        const int channels = channel_count(from.format().channels);
        if (out) {
          require(std::ssize(*out) == channels, "the length of out", out->size(),
                  "must be " + std::to_string(channels) + " as the image has channels");
        }
        std::vector<Output> planes;
        for (int channel = 0; channel < channels; ++channel) {
          planes.push_back(call.write(out ? nb::handle((*out)[channel]) : nb::handle(Py_None),
                                      {from.plane(from.format().type)}));
        }
        self.run(call, [&](ArrayOps& ops, int i) {
          std::vector<MutableImageView> views;
          for (const Output& plane : planes) {
            views.push_back(plane[i]);
          }
          ops.split(from[i], views);
        });
        std::vector<Array> results;
        for (const Output& plane : planes) {
          results.push_back(call.result(plane));
        }
        return results;
      },
      "image"_a, nb::kw_only(), "out"_a = nb::none(), "layout"_a = nb::none(),
      "A list with an array for each channel.");
  bound.def(
      "merge",
      [](Ops& self, const std::vector<Array>& planes, const Array& out, const Layout& layout) {
        require_range("the number of planes", static_cast<double>(planes.size()), 1, 4);
        Call call(layout);
        std::vector<Images> from;
        for (const Array& plane : planes) {
          from.push_back(call.read(plane, "a plane", Role::any));
        }
        ImageFormat format = from[0].format();
        format.channels = call.channels_of(static_cast<int>(planes.size()));
        const Output merged = call.write(out, {format, true});
        return self.fill(call, merged, [&](ArrayOps& ops, int i) {
          std::vector<ImageView> views;
          for (const Images& plane : from) {
            views.push_back(plane[i]);
          }
          ops.merge(views, merged[i]);
        });
      },
      "planes"_a, nb::kw_only(), "out"_a = nb::none(), "layout"_a = nb::none(),
      "One image with these channels. They are last, unless the planes or `out` have them first.");
}

}  // namespace haliflow::python
