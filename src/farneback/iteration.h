#pragma once

#include "haliflow/farneback.h"
#include "runtime/workspace.h"
#include "src/filter.h"
#include "src/ping_pong.h"

namespace haliflow {

/// Forms each pixel's equations at the current flow, averages them over the window, and solves
/// them.
class FarnebackIteration {
 public:
  FarnebackIteration(const Device& device, const FarnebackOptions& options);

  void lay_out(runtime::Layout& layout, runtime::Size size);
  /// `first` and `second` are expansions, of at most the size laid out.
  void enqueue(runtime::Queue& queue, const runtime::Array& first, const runtime::Array& second,
               PingPong& flow) const;

 private:
  bool is_fused() const;

  FarnebackOptions options_;
  Filter window_;
  runtime::Planes equations_;
  runtime::Planes transposed_;
};

}  // namespace haliflow
