#pragma once

#include <optional>
#include <string>

#include "bench/cases.h"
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
  /// The peer's time, if it ran.
  std::optional<Target> peer;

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

 private:
  /// Bytes read and written in a millisecond, by the device's own copy of 3840x2160 floats.
  double copy_rate();

  Device device_;
  Inputs& inputs_;
  Peer* peer_;
  double copy_rate_ = 0;
};

}  // namespace haliflow::bench
