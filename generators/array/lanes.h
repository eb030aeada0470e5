// What one lane of a fold does with its elements, in types that are as narrow as they can be.
#pragma once

#include "generators/array/partial.h"
#include "schedules/array/fold.h"

namespace haliflow::array {

/// A lane's elements. `term`, `counts` and `step` are over the lane's Vars and `LaneWork::step`,
/// with x as the turn and y as the line.
struct Elements {
  Expr term;
  Expr counts;
  Expr step;
  int steps = 1;
  /// The rest are over the lane's Vars and `LaneWork::stretch`.
  Expr turn;
  Expr line;
  Expr stretch_counts;
  std::function<Expr(const Expr& step)> index;
};

/// Whether an int32 holds the sum of kMostTermsPerLane of these.
inline bool is_small(const Expr& term) {
  const auto bounds = Halide::Internal::constant_integer_bounds(term);
  return !term.type().is_float() && bounds > -65536 && bounds < 65536;
}

/// A sum or a greatest magnitude.
inline Tuple lane_total(Fold::Kind kind, const Elements& in, LaneWork& work) {
  const Type type = is_small(in.term)         ? Halide::Int(32)
                    : kind == Fold::Kind::sum ? Halide::Float(64)
                                              : in.term.type();
  const Expr zero = cast(type, 0);
  const auto fold = [&](Halide::FuncRef total, const Expr& counts, const Expr& term) {
    total = zero;
    total = merged(kind, total, select(counts, term, zero));
  };
  fold(work.part(t, u, x, y, block), in.counts, cast(type, in.term));
  fold(work.lane(t, u, block), in.stretch_counts, work.part(t, u, in.turn, in.line, block));
  return Tuple(cast<double>(work.lane(t, u, block)));
}

/// Extremes are the least value and its place, then the greatest and its place; -1 is no place.
/// `found` comes earlier in the image than `so_far`, and so wins a tie.
inline Tuple with_earlier(const Tuple& so_far, const Tuple& found, const Expr& has_least,
                          const Expr& has_greatest) {
  const Expr lowers = has_least && at_most(found[0], so_far[0]);
  const Expr raises = has_greatest && at_most(so_far[2], found[2]);
  return {select(lowers, found[0], so_far[0]), select(lowers, found[1], so_far[1]),
          select(raises, found[2], so_far[2]), select(raises, found[3], so_far[3])};
}

/// The extremes of a stretch, placed by their steps.
inline Tuple stretch_extremes(const Elements& in, Func& part) {
  const Type type = in.term.type();
  Halide::FuncRef so_far = part(t, u, x, y, block);
  if (type.bits() >= 32) {
    so_far = {type.max(), -1, type.min(), -1};
    so_far = with_earlier(so_far, {in.term, in.step, in.term, in.step}, in.counts, in.counts);
    return part(t, u, in.turn, in.line, block);
  }
  // A narrow value and its step fit one integer, which halves the work.
  constexpr int kBeyond = 1 << 30;
  const Expr key = cast<int>(in.term) * in.steps;
  so_far = {kBeyond, -kBeyond};
  so_far = {min(so_far[0], select(in.counts, key + in.step, kBeyond)),
            max(so_far[1], select(in.counts, key + in.steps - 1 - in.step, -kBeyond))};
  const Tuple keys = part(t, u, in.turn, in.line, block);
  return {keys[0] / in.steps, keys[0] % in.steps, keys[1] / in.steps,
          in.steps - 1 - keys[1] % in.steps};
}

/// The elements must come last first.
inline Tuple lane_extremes(const Elements& in, LaneWork& work) {
  const Tuple part = stretch_extremes(in, work.part);
  const Type type = in.term.type();
  Halide::FuncRef lane = work.lane(t, u, block);
  lane = {cast(part[0].type(), type.max()), -1, cast(part[0].type(), type.min()), -1};
  lane = with_earlier(lane, {part[0], in.index(part[1]), part[2], in.index(part[3])},
                      in.stretch_counts && part[1] >= 0, in.stretch_counts && part[3] >= 0);
  const Tuple found = lane;
  std::vector<Expr> reals;
  for (const Expr& field : found.as_vector()) {
    reals.push_back(cast<double>(field));
  }
  return select(found[1] < 0, neutral(Fold::Kind::extremes), Tuple(reals));
}

}  // namespace haliflow::array
