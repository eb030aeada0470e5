// The few words that all generators share.
#pragma once

#include <Halide.h>

#include <vector>

#include "runtime/padding.h"

namespace haliflow {

using Halide::Buffer;
using Halide::Expr;
using Halide::Func;
using Halide::RDom;
using Halide::Tuple;
using Halide::Var;

/// Column, row, and plane or channel.
inline const Var x("x");
inline const Var y("y");
inline const Var c("c");

/// A pitch or stride of planes, in a form that shows Halide its alignment.
inline Expr aligned(const Expr& floats) {
  return floats / runtime::kRowAlignment * runtime::kRowAlignment;
}

/// States the layout of runtime::Planes, whose width is the pitch. The buffers have one size, so
/// that a kernel computes one index for them all. Halide itself ties the sizes of a Tuple's
/// elements to the first's, so the others go in `later_elements`.
inline void are_planes(const std::vector<Halide::OutputImageParam>& buffers,
                       const std::vector<Halide::OutputImageParam>& later_elements = {}) {
  const Expr pitch = aligned(buffers[0].dim(0).extent());
  const Expr height = buffers[0].dim(1).extent();
  const Expr plane_stride = aligned(buffers[0].dim(2).stride());
  for (Halide::OutputImageParam buffer : buffers) {
    buffer.dim(0).set_bounds(0, pitch).dim(1).set_bounds(0, height).dim(2).set_min(0);
  }
  for (const auto* group : {&buffers, &later_elements}) {
    for (Halide::OutputImageParam buffer : *group) {
      buffer.set_host_alignment(runtime::kRowAlignment * sizeof(float));
      buffer.dim(1).set_stride(pitch).dim(2).set_stride(plane_stride);
    }
  }
}

/// States the layout of a caller's image: any strides.
inline void is_strided(Halide::OutputImageParam buffer) {
  buffer.dim(0).set_min(0).set_stride(Expr());
  buffer.dim(1).set_min(0);
  buffer.dim(2).set_min(0);
}

/// `planes` with its edge pixels repeated outside the image.
inline Func clamped(const Halide::ImageParam& planes, const Expr& width) {
  return Halide::BoundaryConditions::repeat_edge(planes, {{0, width}, {0, planes.height()}});
}

inline Expr is_inside(const Expr& column, const Expr& row, const Expr& width, const Expr& height) {
  return column >= 0 && column < width && row >= 0 && row < height;
}

/// Whether a position is on one of the image's pixels.
inline Expr lands_inside(const Expr& at_x, const Expr& at_y, const Expr& width,
                         const Expr& height) {
  return at_x >= -0.5F && at_x <= width - 0.5F && at_y >= -0.5F && at_y <= height - 0.5F;
}

/// Reads a pixel of a plane, or junk if it is outside. Unlike a clamp this keeps vector loads
/// whole, and the workspace has room for it.
inline Expr overread(const Halide::ImageParam& planes, const Expr& column, const Expr& row,
                     const Expr& plane) {
  return planes(unsafe_promise_clamped(column, 0, planes.width() - 1),
                clamp(row, 0, planes.height() - 1), plane);
}

/// The bits of |value|, which order as magnitudes do, with infinity and NaN above all the rest.
/// Halide assumes that floats are finite, so only their bits can tell.
inline Expr magnitude_bits(const Expr& value) {
  return Halide::reinterpret<int32_t>(value) & 0x7fffffff;
}

inline constexpr int kInfinityBits = 0x7f800000;

/// Exact where the two are equal, so that flat images stay flat.
inline Expr mix(const Expr& from, const Expr& to, const Expr& share) {
  return from + (to - from) * share;
}

/// `samples` must be defined everywhere, and the position must fit an int.
inline Expr bilinear(const Func& samples, const Expr& at_x, const Expr& at_y, const Expr& plane) {
  const Expr left = Halide::cast<int>(floor(at_x));
  const Expr top = Halide::cast<int>(floor(at_y));
  // A tap without weight is left out, in case it is not finite.
  const auto between = [](const Expr& from, const Expr& to, const Expr& at) {
    return select(at > floor(at), mix(from, to, at - floor(at)), from);
  };
  const auto along = [&](const Expr& row) {
    return between(samples(left, row, plane), samples(left + 1, row, plane), at_x);
  };
  return between(along(top), along(top + 1), at_y);
}

/// As a Tuple, even of one.
inline Tuple elements(const Halide::FuncRef& value) {
  return value.size() == 1 ? Tuple(Expr(value)) : Tuple(value);
}

/// `planes` with its left and right edges repeated. After a filter down the columns, that costs one
/// clamped read a pixel, and not one a tap.
inline Func widened(const Func& planes, const Expr& width) {
  Func result("widened");
  result(x, y, c) = planes(clamp(likely(x), 0, width - 1), y, c);
  return result;
}

/// Both give a filter the function from an offset to the value there.
inline auto along_column(const Halide::ImageParam& planes) {
  return [planes](int offset) { return overread(planes, x, y + offset, c); };
}

inline auto along_row(const Func& planes, const Expr& plane, int element = 0) {
  return [=](int offset) { return elements(planes(x + offset, y, plane))[element]; };
}

/// The sum of term(0) ... term(count - 1), written out.
template <typename Term>
Expr sum_of(int count, const Term& term) {
  Expr total = term(0);
  for (int i = 1; i < count; ++i) {
    total += term(i);
  }
  return total;
}

}  // namespace haliflow
