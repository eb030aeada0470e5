#include <nanobind/stl/vector.h>

#include "python/bindings/array/ops.h"

namespace haliflow::python {
namespace {

using enum SampleType;

class ArrayOrScalar : public nb::object {
  NB_OBJECT(ArrayOrScalar, object, "Array | list[Array] | float | tuple[float, ...]", is_anything)
};

/// An argument that may be a number, or one for each channel.
struct Operands {
  Operands(Call& call, nb::handle argument, const char* name) {
    const bool is_list = nb::isinstance<nb::tuple>(argument) || nb::isinstance<nb::list>(argument);
    const nb::object sample = is_list && nb::len(argument) > 0 ? argument[0] : nb::borrow(argument);
    if (!framework_of(sample).is_none()) {
      images = call.read(argument, name, Role::any);
      return;
    }
    std::vector<double> v(1);
    if (!(is_list ? nb::try_cast(argument, v) : nb::try_cast(argument, v[0])) || v.empty() ||
        v.size() > 4) {
      refuse_type(name, kind_of(argument), "must be an array, a number, or up to 4 numbers");
    }
    scalar = v.size() == 1   ? Scalar(v[0])
             : v.size() == 2 ? Scalar(v[0], v[1])
             : v.size() == 3 ? Scalar(v[0], v[1], v[2])
                             : Scalar(v[0], v[1], v[2], v[3]);
  }

  Operand operator[](int item) const { return scalar ? Operand(*scalar) : Operand(images[item]); }

  Images images;
  std::optional<Scalar> scalar;
};

const Images& images_among(const Operands& a, const Operands& b) {
  if (a.scalar && b.scalar) {
    refuse_type("each operand", "a scalar", "one must be an array");
  }
  return a.scalar ? b.images : a.images;
}

Images read_output_mask(Call& call, nb::handle mask, nb::handle out) {
  require(mask.is_none() || !out.is_none(), "out", "None",
          "a mask needs one, whose other pixels it keeps");
  return call.read_if_given(mask, "mask", Role::mask);
}

void add_arithmetic(nb::class_<Ops>& bound, const char* name, decltype(&ArrayOps::add) operation,
                    const char* doc) {
  bound.def(
      name,
      [operation](Ops& self, const ArrayOrScalar& a, const ArrayOrScalar& b, const Array& out,
                  nb::handle dtype, const Unchecked& mask, const Layout& layout) {
        Call call(layout);
        const Operands left(call, a, "a");
        const Operands right(call, b, "b");
        const Images& like = images_among(left, right);
        const Images where = read_output_mask(call, mask, out);
        const Output result = call.write(out, typed(like, dtype, like.format().type));
        return self.fill(call, result, [&](ArrayOps& ops, int i) {
          (ops.*operation)(left[i], right[i], result[i], where.if_given(i));
        });
      },
      "a"_a, "b"_a, nb::kw_only(), "out"_a = nb::none(), "dtype"_a = nb::none(),
      "mask"_a = nb::none(), "layout"_a = nb::none(), doc);
}

}  // namespace

void add_element_wise(nb::class_<Ops>& bound) {
  add_arithmetic(bound, "add", &ArrayOps::add, "a + b.");
  add_arithmetic(bound, "subtract", &ArrayOps::subtract, "a - b.");
  add_arithmetic(bound, "multiply", &ArrayOps::multiply, "a * b.");
  add_arithmetic(bound, "absdiff", &ArrayOps::absdiff, "|a - b|.");
  add_arithmetic(bound, "min", &ArrayOps::min, "The lesser of each pair; beside NaN, the other.");
  add_arithmetic(bound, "max", &ArrayOps::max, "The greater of each pair; beside NaN, the other.");
  bound.def(
      "convert",
      [](Ops& self, const Arrays& image, nb::handle dtype, double scale, double offset,
         const Array& out, const Unchecked& mask, const Layout& layout) {
        Call call(layout);
        const Images from = call.read(image, "image", Role::any);
        const Images where = read_output_mask(call, mask, out);
        const Output to = call.write(out, typed(from, dtype, from.format().type));
        return self.fill(call, to, [&](ArrayOps& ops, int i) {
          ops.convert(from[i], to[i], scale, offset, where.if_given(i));
        });
      },
      "image"_a, "dtype"_a = nb::none(), nb::kw_only(), "scale"_a = 1.0, "offset"_a = 0.0,
      "out"_a = nb::none(), "mask"_a = nb::none(), "layout"_a = nb::none(),
      "image * scale + offset, in another type.");
  bound.def(
      "compare",
      [](Ops& self, const ArrayOrScalar& a, std::string_view sign, const ArrayOrScalar& b,
         const Array& out, const Layout& layout) {
        const auto relation =
            one_of<Relation>({"==", "!=", "<", "<=", ">", ">="}, sign, "relation");
        Call call(layout);
        const Operands left(call, a, "a");
        const Operands right(call, b, "b");
        const Images& like = images_among(left, right);
        const Output holds = call.write(out, {like.format(u8), like.has_channel_axis});
        return self.fill(call, holds, [&](ArrayOps& ops, int i) {
          ops.compare(left[i], relation, right[i], holds[i]);
        });
      },
      "a"_a, "relation"_a, "b"_a, nb::kw_only(), "out"_a = nb::none(), "layout"_a = nb::none(),
      "uint8: 255 where the relation, one of == != < <= > >=, holds, otherwise 0.");
  bound.def(
      "in_range",
      [](Ops& self, const Arrays& image, const ArrayOrScalar& least, const ArrayOrScalar& most,
         const Array& out, const Layout& layout) {
        Call call(layout);
        const Images values = call.read(image, "image", Role::any);
        const Operands low(call, least, "least");
        const Operands high(call, most, "most");
        const Output holds = call.write(out, {values.plane(u8)});
        return self.fill(call, holds, [&](ArrayOps& ops, int i) {
          ops.in_range(values[i], low[i], high[i], holds[i]);
        });
      },
      "image"_a, "least"_a, "most"_a, nb::kw_only(), "out"_a = nb::none(), "layout"_a = nb::none(),
      "uint8 without channels: 255 where every channel is from `least` to `most`, otherwise 0.");
}

}  // namespace haliflow::python
