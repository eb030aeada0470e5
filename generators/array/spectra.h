// Products of spectra. Parameter 0 is the scale.
#pragma once

#include "generators/array/formats.h"
#include "generators/array/operation.h"

namespace haliflow::array {

/// One part of the product of the numbers whose parts `at(image, part)` gives.
template <typename At>
Expr complex_product(const Operands& in, const Expr& is_imaginary, const At& at) {
  const Expr second_imaginary =
      exactly(at(1, 1) * cast(in.result, select(in.has(kConjugates), -1, 1)));
  return select(is_imaginary, exactly(at(0, 0) * second_imaginary + at(0, 1) * at(1, 0)),
                exactly(at(0, 0) * at(1, 0) - at(0, 1) * second_imaginary));
}

inline Expr complex_spectra(const Operands& in) {
  const Expr product = complex_product(
      in, x % 2 == 1, [&](int image, int part) { return in.images[image](x / 2 * 2 + part, y); });
  return exactly(product * cast(in.result, in.parameters[0]));
}

/// In OpenCV's CCS packing, a line is a real number, pairs, and another real if one is left. Rows
/// are lines, except that without kByRows the columns of real numbers are lines themselves.
inline Expr packed_spectra(const Operands& in) {
  const Expr width = in.images[0].width();
  const Expr height = in.images[0].height();
  const auto is_alone = [](const Expr& at, const Expr& length) {
    return at == 0 || (at == length - 1 && length % 2 == 0);
  };
  const Expr runs_down = is_alone(x, width);
  const Expr is_real = runs_down && (in.has(kByRows) || is_alone(y, height));
  const Expr is_imaginary = select(runs_down, y, x) % 2 == 0;
  const Expr product = complex_product(in, is_imaginary, [&](int image, int part) {
    const Expr step = part - select(is_imaginary, 1, 0);
    return in.images[image](clamp(x + select(runs_down, 0, step), 0, width - 1),
                            clamp(y + select(runs_down, step, 0), 0, height - 1));
  });
  return exactly(select(is_real, in[0] * in[1], product) * cast(in.result, in.parameters[0]));
}

}  // namespace haliflow::array
