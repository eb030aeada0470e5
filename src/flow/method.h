#pragma once

#include "runtime/queue.h"
#include "runtime/workspace.h"

namespace haliflow {

/// A run of the two slots in which a method keeps its frames.
struct Slots {
  int first = 0;
  int count = 2;

  /// Their part of planes that hold both frames, one after the other.
  runtime::Planes of(const runtime::Planes& both) const {
    return both.slice(first * both.count / 2, count * both.count / 2);
  }
};

/// One way to find flow, from planes to planes. In a video, the two slots take turns.
class FlowMethod {
 public:
  struct Inputs {
    /// A plane for each slot, in grey from 0 to 255. A slot is filled before each `prepare` of it.
    runtime::Planes images;
    /// Where the initial flow goes, if there is one.
    runtime::Planes seed;
  };

  virtual ~FlowMethod() = default;

  /// Takes the memory for images of `size`, the same each time. The calls below use the last
  /// layout.
  virtual Inputs lay_out(runtime::Layout& layout, runtime::Size size) = 0;
  /// Queues the work that depends on one frame alone.
  virtual void prepare(runtime::Queue& queue, Slots slots) const = 0;
  /// Queues the flow from the frame in slot `from` to the other, and returns its planes, u and v.
  virtual runtime::Planes solve(runtime::Queue& queue, int from, bool seeded) const = 0;
};

}  // namespace haliflow
