#pragma once

#include <array>
#include <utility>

#include "generators/stereo/formats.h"
#include "generators/vocabulary.h"

namespace haliflow::stereo {

/// A slot's place in its run, the run, and a field.
inline const Var s("s");
inline const Var g("g");
inline const Var f("f");

inline constexpr std::array<int, kDirections> kStepX = {-1, 1, 0, 0};
inline constexpr std::array<int, kDirections> kStepY = {0, 0, -1, 1};

/// The parity stands apart from the place in a field, so that Halide sees which loads are dense.
struct Pixel {
  Expr place;
  Expr parity;
  Expr row;
  Expr colour;

  static Pixel at(const Expr& column, const Expr& row) {
    return {column / 2, column % 2, row, (column % 2 + row) % 2};
  }
  static Pixel of_colour(const Expr& colour, const Expr& place, const Expr& row) {
    return {place, (row + colour) % 2, row, colour};
  }

  Expr column() const { return 2 * place + parity; }
  /// The neighbour in a direction, but at this pixel's own place if `distance` is 0.
  Pixel towards(int direction, const Expr& distance = 1) const {
    const Expr across = parity + kStepX[direction] * distance;
    return {place + across / 2, across % 2, row + kStepY[direction] * distance, 1 - colour};
  }
};

/// Reads a level. Messages of either type are computed as floats, which hold any int16 exactly.
class Board {
 public:
  /// The elements of `slots`. What a pixel heard follows, by the direction in which it travelled.
  enum Element { kLabel, kCost, kHeard };

  Board(const Halide::ImageParam& level, Expr width, Expr sweeps_done)
      : level_(level), width_(std::move(width)), sweeps_done_(std::move(sweeps_done)) {}

  Expr runs() const { return level_.dim(3).extent(); }

  /// Junk outside the level.
  Expr read(const Pixel& pixel, const Expr& field, const Expr& slot = s,
            const Expr& run = g) const {
    return Halide::cast<float>(
        level_(slot, unsafe_promise_clamped(pixel.place, 0, level_.dim(1).extent() - 1),
               clamp(pixel.row, 0, level_.dim(2).extent() - 1), run,
               unsafe_promise_clamped(field, 0, kFields - 1)));
  }

  Expr label(const Pixel& pixel, const Expr& slot = s, const Expr& run = g) const {
    return read(pixel, kLabelField + pixel.colour, slot, run);
  }

  Expr heard(const Pixel& pixel, int direction, const Expr& slot = s, const Expr& run = g) const {
    const Expr is_inherited = sweeps_done_ < 2 - 2 * pixel.colour;
    const Pixel sender = pixel.towards(direction ^ 1, select(is_inherited, 0, 1));
    return select(is_inside(pixel.column() - kStepX[direction], pixel.row - kStepY[direction],
                            width_, level_.dim(2).extent()),
                  read(sender, sent_field(sender.colour) + direction, slot, run), 0.0F);
  }

  /// Over (s, x, y, g), for the pixel that x and y stand for.
  Func slots(const Pixel& pixel) const {
    std::vector<Expr> values = {label(pixel), read(pixel, kCostField + pixel.colour)};
    for (int direction = 0; direction < kDirections; ++direction) {
      values.push_back(heard(pixel, direction));
    }
    Func result("slots");
    result(s, x, y, g) = Tuple(values);
    return result;
  }

  static Expr all_heard(const Tuple& slot) {
    return sum_of(kDirections, [&](int direction) { return slot[kHeard + direction]; });
  }

 private:
  Halide::ImageParam level_;
  Expr width_;
  Expr sweeps_done_;
};

}  // namespace haliflow::stereo
