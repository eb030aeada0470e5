#pragma once

#include <memory>
#include <optional>

#include "haliflow/flow.h"
#include "runtime/queue.h"
#include "runtime/workspace.h"
#include "src/ingest.h"

namespace haliflow {

/// One way to find flow, from planes to planes.
class FlowMethod {
 public:
  struct Inputs {
    /// The first and the second image, in grey from 0 to 255.
    runtime::Planes images;
    /// Where the initial flow goes, if there is one.
    runtime::Planes seed;
  };

  virtual ~FlowMethod() = default;

  /// Takes the memory for images of `size`, the same each time.
  virtual Inputs lay_out(runtime::Layout& layout, runtime::Size size) = 0;
  /// Queues the solution in the last layout, and returns the planes that will hold u and v.
  virtual runtime::Planes solve(runtime::Queue& queue, bool seeded) const = 0;
};

/// Runs a method on callers' images. A graph freezes its pointers, so it holds only the method; the
/// images are read, and the flow is written, by launches around it.
class FlowSolver::Engine {
 public:
  Engine(Device device, double full_scale, std::unique_ptr<FlowMethod> method);

  void enqueue(const ImageView& first, const ImageView& second, const MutableImageView& flow,
               const Stream& stream, const std::optional<ImageView>& seed);

  const Device& device() const { return device_; }
  std::size_t workspace_bytes() const { return workspace_.bytes(); }

 private:
  void check(const ImageView& view, std::string_view name, const ImageView& first,
             bool is_flow) const;

  Device device_;
  std::unique_ptr<FlowMethod> method_;
  GreyIngest ingest_;
  std::unique_ptr<runtime::Queue> queue_;
  runtime::Workspace workspace_;
};

}  // namespace haliflow
