// An iterative stencil solver, described by one of its steps.
#pragma once

#include <functional>
#include <vector>

#include "generators/vocabulary.h"

namespace haliflow {

/// One step. Its Funcs are pure. They read scalar inputs, and at fixed offsets the state, the
/// constants and each other; they neither read buffers nor ask for their sizes.
struct Step {
  /// The Funcs of (x, y, c) that `next` reads at neighbouring pixels, in order.
  std::vector<Func> stages;
  /// The new state.
  Func next;
  /// How far the step moved pixel (x, y), as an int32 from 0 to kMaxChange.
  Func change;
};

inline constexpr int kMaxChange = 1 << 26;

/// `steps` steps from `initial`, over an image of `width` by `height`.
struct Recurrence {
  /// A Tuple of floats over (x, y, c), c < channels, that is defined outside the image too.
  Func initial;
  /// A Tuple of floats over (x, y), likewise, that no step changes.
  Func constants;
  int channels = 0;
  std::function<Step(const Func& state)> step;
  /// A step depends on the old state at most this many pixels away.
  int reach = 1;

  Expr width;
  Expr height;
  /// At most the schedule's `fused_steps`. It may be read from device memory.
  Expr steps;
  /// The values of `fused_steps` that the solver can work with.
  std::vector<int> steps_at_once;
  /// Whether to add the changes of the last step to `residual`. Integers make the sum the same in
  /// any order. It is meaningful only after a full `fused_steps`. A recurrence that leaves this
  /// undefined has neither changes nor a residual.
  Expr measure = {};

  /// The outputs, which the schedule defines: the last state, and an int64 without dimensions.
  Func result;
  Func residual = Func();
};

}  // namespace haliflow
