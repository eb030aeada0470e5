#pragma once

#include <memory>
#include <optional>

#include "haliflow/flow.h"
#include "runtime/workspace.h"
#include "src/device_port.h"
#include "src/flow/method.h"
#include "src/ingest/grey.h"

namespace haliflow {

/// Runs a method on callers' images. A graph freezes its pointers, so it holds only the method; the
/// images are read, and the flow is written, by launches around it.
class FlowSolver::Engine {
 public:
  Engine(const Device& device, double full_scale, std::unique_ptr<FlowMethod> method);

  /// Without `first`, the flow is from the last call's second image.
  void enqueue(const std::optional<ImageView>& first, const ImageView& second,
               const MutableImageView& flow, const Stream& stream,
               const std::optional<ImageView>& seed);

  const DevicePort& port() const { return port_; }
  std::size_t workspace_bytes() const {
    return workspace_.bytes() + ingest_.workspace_bytes() + port_.staging_bytes();
  }

 private:
  struct Frame {
    ImageFormat format;
    int slot = 0;
  };

  void check_images(const std::optional<ImageView>& first, const ImageView& second) const;

  DevicePort port_;
  std::unique_ptr<FlowMethod> method_;
  GreyIngest ingest_;
  runtime::Workspace workspace_;
  std::optional<Frame> last_frame_;
};

}  // namespace haliflow
