// What an array generator computes is one of these, by name.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "generators/array/arithmetic.h"
#include "generators/vocabulary.h"

namespace haliflow::array {

inline const std::map<std::string, Type> kTypes = {
    {"u8", Halide::UInt(8)},   {"s8", Halide::Int(8)},   {"u16", Halide::UInt(16)},
    {"s16", Halide::Int(16)},  {"s32", Halide::Int(32)}, {"f32", Halide::Float(32)},
    {"f64", Halide::Float(64)}};

/// The arguments of a map, which gives element (x, y) of its result.
struct Operands {
  /// Over (x, y), with a pixel's channels side by side in x.
  std::vector<Halide::ImageParam> images;
  Type result;
  /// The table's, and so 1 where they fold into the row.
  int channels = 1;
  /// Doubles.
  std::vector<Expr> parameters;
  /// An int32 whose meaning is the operation's.
  Expr flags;

  /// Of the four parameters from `first`, the one for the channel of x.
  std::function<Expr(int first, Type)> by_channel;
  /// The first image so many pixels away, mirrored about its edge pixels.
  std::function<Expr(int right, int down)> neighbour;

  Expr has(int flag) const { return (flags & flag) != 0; }
  Expr operator[](int image) const { return images[image](x, y); }
};

struct Map {
  std::function<Expr(const Operands&)> value;
  /// Those of its images, from the table's two types.
  std::function<std::vector<Type>(Type from, Type to)> types = [](Type from, Type) {
    return std::vector<Type>(4, from);
  };
  /// Whether a pixel of the result has one element, and not one for each channel.
  bool joins_channels = false;
  /// Whether it has much less to do when the flags are 0.
  bool has_shortcut = false;
  /// How far away it reads neighbours.
  int reach = 0;
};

struct Fold {
  enum class Kind { sum, greatest, extremes };
  /// What the second image is.
  enum class Second { unused, operand, mask };

  Kind kind;
  /// A term, from the elements of the two images, and the parameters.
  std::function<Expr(const Expr&, const Expr&, const std::vector<Expr>&)> term;
  Second second = Second::unused;
};

Map map_named(const std::string& name);
Fold fold_named(const std::string& name);

/// Rounded down, for a dividend of up to a million either way. Floats divide faster, and in
/// vectors; the half keeps the quotient clear of whole numbers.
inline Expr quotient(const Expr& dividend, const Expr& divisor) {
  return Halide::cast<int>(floor((dividend + 0.5F) * (1.0F / divisor)));
}

/// States the layout of rows at any pitch.
inline void are_rows(const std::vector<Halide::OutputImageParam>& buffers) {
  for (Halide::OutputImageParam buffer : buffers) {
    buffer.dim(0).set_min(0).dim(1).set_min(0);
  }
}

}  // namespace haliflow::array
