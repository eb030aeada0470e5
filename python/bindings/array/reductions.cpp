#include <nanobind/stl/vector.h>

#include "python/bindings/array/ops.h"

namespace haliflow::python {
namespace {

using enum SampleType;

Norm norm_named(std::string_view kind) {
  return one_of<Norm>({"l1", "l2", "infinity"}, kind, "kind");
}

/// With `out`, the `count` numbers stay in it. Without, `compute` waits and `to_python` gives them.
template <typename Enqueue, typename Compute, typename ToPython = std::identity>
Unchecked measure(Ops& self, Call& call, nb::handle out, int count, const Enqueue& enqueue,
                  const Compute& compute, const ToPython& to_python = {}) {
  if (!out.is_none()) {
    const Output rows = call.write_numbers(out, count);
    return nb::borrow<Unchecked>(
        self.fill(call, rows, [&](ArrayOps& ops, int i) { enqueue(ops, i, rows[i]); }));
  }
  std::vector<std::invoke_result_t<Compute, ArrayOps&, int>> values;
  self.run(call, [&](ArrayOps& ops, int i) { values.push_back(compute(ops, i)); });
  return call.for_each([&](int i) { return to_python(values[i]); });
}

/// The same for one image and its mask, with functions that are called as members of ArrayOps are.
template <typename Enqueue, typename Compute, typename ToPython = std::identity>
Unchecked measure_image(Ops& self, nb::handle image, nb::handle mask, nb::handle out,
                        const Layout& layout, int count, const Enqueue& enqueue,
                        const Compute& compute, const ToPython& to_python = {}) {
  Call call(layout);
  const Images from = call.read(image, "image", Role::any);
  const Images where = call.read_if_given(mask, "mask", Role::mask);
  return measure(
      self, call, out, count,
      [&](ArrayOps& ops, int i, auto& row) {
        std::invoke(enqueue, ops, from[i], row, where.if_given(i));
      },
      [&](ArrayOps& ops, int i) { return std::invoke(compute, ops, from[i], where.if_given(i)); },
      to_python);
}

void add_totals(nb::class_<Ops>& bound, const char* name, decltype(&ArrayOps::absolute_sum) compute,
                decltype(&ArrayOps::enqueue_sum) enqueue, const char* doc) {
  bound.def(
      name,
      [=](Ops& self, const Unchecked& image, const Unchecked& mask, const Unchecked& out,
          const Layout& layout) {
        Call call(layout);
        const Images from = call.read(image, "image", Role::any);
        const Images where = call.read_if_given(mask, "mask", Role::mask);
        const int channels = channel_count(from.format().channels);
        return measure(
            self, call, out, channels,
            [&](ArrayOps& ops, int i, auto& row) {
              (ops.*enqueue)(from[i], row, where.if_given(i));
            },
            [&](ArrayOps& ops, int i) { return (ops.*compute)(from[i], where.if_given(i)); },
            [&](const Totals& sums) {
              return nb::tuple(nb::cast(std::vector(sums.begin(), sums.begin() + channels)));
            });
      },
      "image"_a, nb::kw_only(), "mask"_a = nb::none(), "out"_a = nb::none(),
      "layout"_a = nb::none(), doc);
}

void add_numbers(nb::class_<Ops>& bound) {
  add_totals(bound, "sum", &ArrayOps::sum, &ArrayOps::enqueue_sum,
             "A tuple with the sum of each channel.");
  add_totals(bound, "absolute_sum", &ArrayOps::absolute_sum, &ArrayOps::enqueue_absolute_sum,
             "A tuple with the sum of each channel's magnitudes.");
  add_totals(bound, "squared_sum", &ArrayOps::squared_sum, &ArrayOps::enqueue_squared_sum,
             "A tuple with the sum of each channel's squares.");
  bound.def(
      "norm",
      [](Ops& self, const Unchecked& image, std::string_view kind, const Unchecked& mask,
         const Unchecked& out, const Layout& layout) {
        const Norm norm = norm_named(kind);
        return measure_image(
            self, image, mask, out, layout, 1,
            [&](ArrayOps& ops, auto& from, auto& row, const Mask& where) {
              ops.enqueue_norm(from, norm, row, where);
            },
            [&](ArrayOps& ops, auto& from, const Mask& where) {
              return ops.norm(from, norm, where);
            });
      },
      "image"_a, "kind"_a = "l2", nb::kw_only(), "mask"_a = nb::none(), "out"_a = nb::none(),
      "layout"_a = nb::none(), "The l1, l2 or infinity norm of all channels together.");
  bound.def(
      "distance",
      [](Ops& self, const Unchecked& a, const Unchecked& b, std::string_view kind,
         const Unchecked& mask, const Unchecked& out, const Layout& layout) {
        const Norm norm = norm_named(kind);
        Call call(layout);
        const Images left = call.read(a, "a", Role::any);
        const Images right = call.read(b, "b", Role::any);
        const Images where = call.read_if_given(mask, "mask", Role::mask);
        return measure(
            self, call, out, 1,
            [&](ArrayOps& ops, int i, auto& row) {
              ops.enqueue_distance(left[i], right[i], norm, row, where.if_given(i));
            },
            [&](ArrayOps& ops, int i) {
              return ops.distance(left[i], right[i], norm, where.if_given(i));
            });
      },
      "a"_a, "b"_a, "kind"_a = "l2", nb::kw_only(), "mask"_a = nb::none(), "out"_a = nb::none(),
      "layout"_a = nb::none(), "The l1, l2 or infinity norm of a - b.");
  bound.def(
      "count_non_zeros",
      [](Ops& self, const Unchecked& image, const Unchecked& mask, const Unchecked& out,
         const Layout& layout) {
        return measure_image(self, image, mask, out, layout, 1, &ArrayOps::enqueue_count_non_zeros,
                             &ArrayOps::count_non_zeros);
      },
      "image"_a, nb::kw_only(), "mask"_a = nb::none(), "out"_a = nb::none(),
      "layout"_a = nb::none(), "The samples that are not 0.");
  bound.def(
      "extremes",
      [](Ops& self, const Unchecked& image, const Unchecked& mask, const Unchecked& out,
         const Layout& layout) {
        return measure_image(self, image, mask, out, layout, 6, &ArrayOps::enqueue_extremes,
                             &ArrayOps::extremes, [](const Extremes& e) {
                               return nb::make_tuple(e.min, e.max, e.min_x, e.min_y, e.max_x,
                                                     e.max_y);
                             });
      },
      "image"_a, nb::kw_only(), "mask"_a = nb::none(), "out"_a = nb::none(),
      "layout"_a = nb::none(),
      "(min, max, min_x, min_y, max_x, max_y) of a single channel. NaN is ignored. If no pixel\n"
      "counts, the values are 0 and the places -1.");
}

void add_line(nb::class_<Ops>& bound, const char* name,
              decltype(&ArrayOps::reduce_to_row) operation, int ImageFormat::* reduced_side,
              const char* doc) {
  bound.def(
      name,
      [=](Ops& self, const Arrays& image, std::string_view how, const Array& out, nb::handle dtype,
          const Layout& layout) {
        const auto reduction = one_of<Reduction>({"sum", "mean", "min", "max"}, how, "reduction");
        const bool adds = reduction == Reduction::sum || reduction == Reduction::mean;
        Call call(layout);
        const Images from = call.read(image, "image", Role::any);
        Wanted wanted = typed(from, dtype, adds ? f64 : from.format().type);
        wanted.format.*reduced_side = 1;
        const Output line = call.write(out, wanted);
        return self.fill(call, line, [&](ArrayOps& ops, int i) {
          (ops.*operation)(from[i], reduction, line[i]);
        });
      },
      "image"_a, "reduction"_a, nb::kw_only(), "out"_a = nb::none(), "dtype"_a = nb::none(),
      "layout"_a = nb::none(), doc);
}

}  // namespace

void add_reductions(nb::class_<Ops>& bound) {
  add_numbers(bound);
  add_line(bound, "reduce_to_row", &ArrayOps::reduce_to_row, &ImageFormat::height,
           "Each column's sum, mean, min or max. The first two are float64 by default.");
  add_line(bound, "reduce_to_column", &ArrayOps::reduce_to_column, &ImageFormat::width,
           "Each row's sum, mean, min or max. The first two are float64 by default.");
}

}  // namespace haliflow::python
