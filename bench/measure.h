#pragma once

#include <optional>
#include <string>

#include "bench/cases.h"
#include "bench/kernel_profile.h"
#include "bench/peer.h"
#include "bench/timing.h"

namespace haliflow::bench {

struct Measurement {
  /// From a call to the end of its work, with the images on the device.
  std::optional<Timing> latency;
  /// The time for each call, with many in flight.
  std::optional<Timing> throughput;
  std::size_t workspace_bytes = 0;
  /// The bytes that it must read and write, over those that a plain copy moves in that time.
  double share_of_copy = 0;
  std::optional<double> score;

  /// The peer's figures, if it ran.
  std::optional<Target> peer;
  std::string peer_library;
  std::optional<double> peer_score;

  /// From opening the device to the first result, and the most memory up to then.
  std::optional<Timing> first_call;
  std::size_t peak_host_bytes = 0;

  std::vector<KernelGroup> kernels;
  /// Bytes in a millisecond: what a CPU's kernels are held against.
  double memory_rate = 0;

  double milliseconds(const Case& timed) const {
    return (timed.is_queued ? throughput : latency).value().median;
  }
};

/// Times cases on one device. It throws if any output is wrong.
class Meter {
 public:
  /// `peer` may be null.
  Meter(Device device, Inputs& inputs, Peer* peer)
      : device_(std::move(device)), inputs_(inputs), peer_(peer) {}

  /// Takes the case's own kind of time, or both.
  Measurement measure(const Case& timed, bool takes_both);
  /// It means something only as the first work of a process.
  Measurement first_call(const Case& timed, double milliseconds_to_open);
  Measurement kernels(const Case& timed);
  /// Writes the first call's images to `in` and `out` in the folder, for others to repeat it.
  void save(const Case& timed, const std::filesystem::path& folder);

 private:
  std::vector<Image> images_of(const Case& timed);
  /// Bytes read and written in a millisecond, by this call on 3840x2160 floats.
  double rate_of(const ArrayCall& call);

  Device device_;
  Inputs& inputs_;
  Peer* peer_;
  std::map<std::string, double> rates_;
};

}  // namespace haliflow::bench
