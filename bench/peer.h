// Another library, timed in the same run on the same device.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/cases.h"

namespace haliflow::bench {

/// The counterpart of a case, with its images on the device.
struct PeerCall {
  std::string name;
  std::function<void()> enqueue;
  /// The last flow or disparity, on the host.
  std::function<Image()> result = {};
  /// Whether it takes so long that it runs once.
  bool is_slow = false;
};

class Peer {
 public:
  virtual ~Peer() = default;

  /// Such as "OpenCV 4.6.0's CPU modules".
  virtual std::string name() const = 0;
  /// Each gives nothing if there is no counterpart. The images must outlive the call.
  virtual std::optional<PeerCall> solver_call(const Case& timed,
                                              const std::vector<Image>& images) = 0;
  /// Its calls rotate among the sets.
  virtual std::optional<PeerCall> array_call(const Case& timed,
                                             const std::vector<Arrays>& sets) = 0;
  virtual void wait() {}
};

// Each is defined only where the build found those modules.
std::unique_ptr<Peer> make_opencv_cpu_peer(int threads);
/// Null if OpenCV cannot use that GPU.
std::unique_ptr<Peer> make_opencv_cuda_peer(int index);

}  // namespace haliflow::bench
