#include "bench/measure.h"

#include <algorithm>

#include "bench/workload.h"
#include "runtime/backend.h"

namespace haliflow::bench {
namespace {

using Lanes = std::vector<std::unique_ptr<Workload>>;

/// How many workloads run at once, and the calls that each queues before the wait.
struct Flight {
  int lanes = 1;
  int calls = 1;
};

bool is_array(const Case& timed) {
  return std::holds_alternative<ArrayCall>(timed.work);
}

Flight full_flight(const Case& timed, const Device& device) {
  const bool on_cpu = device.location().is_host();
  if (is_array(timed)) {
    return {1, on_cpu && timed.shape.height > 1000 ? 8 : 48};
  }
  // The CPU finishes each call before it returns, so nothing is in flight there.
  if (on_cpu) {
    return {};
  }
  constexpr std::int64_t kPixelsThatFillAGpu = 5'000'000;
  const auto lanes =
      static_cast<int>(std::clamp<std::int64_t>(kPixelsThatFillAGpu / timed.shape.pixels(), 1, 16));
  return {lanes, lanes > 1 ? 4 : 2};
}

int budget_milliseconds(const Case& timed) {
  return is_array(timed) ? 20 : timed.is_swept ? 40 : 700;
}

Timing time_calls(const Case& timed, const Lanes& all, Flight flight) {
  const std::span lanes(all.data(), flight.lanes);
  const auto run = [&] {
    for (int call = 0; call < flight.calls; ++call) {
      std::ranges::for_each(lanes, [&](const auto& lane) { lane->enqueue(call); });
    }
    std::ranges::for_each(lanes, &Workload::wait);
  };
  return repeat_for(budget_milliseconds(timed), [&] {
    std::ranges::for_each(lanes, [&](const auto& lane) { lane->spoil(flight.calls); });
    const double time = milliseconds_of(run);
    std::ranges::for_each(lanes, [&](const auto& lane) { lane->check(flight.calls); });
    return time / (flight.lanes * flight.calls);
  });
}

double time_peer(const Case& timed, Peer& peer, const PeerCall& counterpart, int calls) {
  const auto timed_run = [&] {
    return milliseconds_of([&] {
             for (int call = 0; call < calls; ++call) {
               counterpart.enqueue();
             }
             peer.wait();
           }) /
           calls;
  };
  return counterpart.is_slow ? timed_run()
                             : repeat_for(budget_milliseconds(timed), timed_run).median;
}

}  // namespace

Measurement Meter::measure(const Case& timed, bool takes_both) {
  const std::vector<Image> images = timed.images ? timed.images(inputs_) : std::vector<Image>();
  const Flight full = timed.is_queued || takes_both ? full_flight(timed, device_) : Flight{};
  const Flight own = timed.is_queued ? full : Flight{};
  Lanes lanes;
  while (std::ssize(lanes) < full.lanes) {
    lanes.push_back(make_workload(timed, device_, images, full.calls));
    lanes.back()->start();
    lanes.back()->verify();
  }

  // A peer has one stream, so it is no match for several lanes.
  const std::optional<PeerCall> counterpart = peer_ != nullptr && timed.has_peer && own.lanes == 1
                                                  ? lanes[0]->counterpart(*peer_)
                                                  : std::nullopt;
  // Short calls take turns with the peer's, since a shared CPU's speed drifts.
  std::vector<std::pair<Timing, double>> rounds(counterpart && is_array(timed) ? 5 : 1);
  for (auto& [ours, theirs] : rounds) {
    ours = time_calls(timed, lanes, own);
    theirs = counterpart ? time_peer(timed, *peer_, *counterpart, own.calls) : 0;
  }
  std::ranges::sort(rounds, {},
                    [](const auto& round) { return round.second / round.first.median; });
  const auto [ours, theirs] = rounds[rounds.size() / 2];

  Measurement measured;
  (timed.is_queued ? measured.throughput : measured.latency) = ours;
  if (takes_both) {
    (timed.is_queued ? measured.latency : measured.throughput) =
        full.calls == 1 ? ours : time_calls(timed, lanes, timed.is_queued ? Flight{} : full);
  }
  measured.workspace_bytes = lanes[0]->workspace_bytes();
  if (lanes[0]->bytes_moved() > 0) {
    measured.share_of_copy = lanes[0]->bytes_moved() / ours.median / copy_rate();
  }
  if (counterpart) {
    measured.peer = Target{counterpart->name, theirs};
  }
  return measured;
}

double Meter::copy_rate() {
  if (copy_rate_ == 0) {
    const ArrayCall copying{
        "copy", {{SampleType::f32}}, {{SampleType::f32}}, [](Operators& ops, const Arrays& arrays) {
          const std::size_t bytes = arrays.in[0].strides().row * arrays.in[0].height();
          ops.device().backend().enqueue_copy(
              {arrays.in[0].data(), bytes, arrays.out[0].data(), bytes, bytes}, ops.stream);
        }};
    const Case timed = array_case(copying, "", {3840, 2160});
    const Flight flight = full_flight(timed, device_);
    Lanes lanes;
    lanes.push_back(make_workload(timed, device_, {}, flight.calls));
    copy_rate_ = lanes[0]->bytes_moved() / time_calls(timed, lanes, flight).median;
  }
  return copy_rate_;
}

}  // namespace haliflow::bench
