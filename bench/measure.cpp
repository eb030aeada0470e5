#include "bench/measure.h"

#include <sys/resource.h>

#include <algorithm>
#include <ranges>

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

ArrayCall plain_copy() {
  return {
      "copy", {{SampleType::f32}}, {{SampleType::f32}}, [](Operators& ops, const Arrays& arrays) {
        const std::size_t bytes = arrays.in[0].strides().row * arrays.in[0].height();
        ops.device().backend().enqueue_copy(
            {arrays.in[0].data(), bytes, arrays.out[0].data(), bytes, bytes}, ops.stream);
      }};
}

ArrayCall threaded_addition() {
  return {
      "add", {{SampleType::f32}}, {{SampleType::f32}}, [](Operators& ops, const Arrays& arrays) {
        ops.add(arrays.in[0], 1, arrays.out[0]);
      }};
}

Flight full_flight(const Case& timed, const Device& device) {
  const bool on_cpu = device.location().is_host();
  if (timed.is_array()) {
    return {1, on_cpu && timed.shape.height > 1000 ? kArraySets : 6 * kArraySets};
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
  return timed.is_array() ? 20 : timed.is_swept || timed.scoring ? 40 : 700;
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
  const std::vector<Image> images = images_of(timed);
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
  std::vector<std::pair<Timing, double>> rounds(counterpart && timed.is_array() ? 5 : 1);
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
  if (timed.is_array()) {
    measured.share_of_copy = lanes[0]->first_arrays().bytes() / ours.median / rate_of(plain_copy());
  }
  if (timed.scoring) {
    measured.score = timed.scoring->score(lanes[0]->scored_result());
  }
  if (counterpart) {
    measured.peer = Target{counterpart->name, theirs};
    measured.peer_library = peer_->name();
    if (timed.scoring && counterpart->result) {
      measured.peer_score = timed.scoring->score(counterpart->result());
    }
  }
  return measured;
}

Measurement Meter::first_call(const Case& timed, double milliseconds_to_open) {
  const std::vector<Image> images = images_of(timed);
  std::unique_ptr<Workload> workload;
  Measurement measured;
  measured.first_call = Timing::of({milliseconds_to_open + milliseconds_of([&] {
                                      workload = make_workload(timed, device_, images, 1);
                                      workload->start();
                                    })});
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  measured.peak_host_bytes = usage.ru_maxrss * 1024;
  workload->verify();
  return measured;
}

Measurement Meter::kernels(const Case& timed) {
  Measurement measured;
  measured.kernels = profile_kernels(timed, device_, images_of(timed));
  if (device_.location().is_host()) {
    // The CPU's copy has one thread, which may not reach the memory's limit.
    measured.memory_rate = std::max(rate_of(plain_copy()), rate_of(threaded_addition()));
  }
  return measured;
}

void Meter::save(const Case& timed, const std::filesystem::path& folder) {
  const auto write = [&](const auto& images, const char* part, const char* extension) {
    create_directories(folder / part);
    for (const auto& [i, image] : std::views::enumerate(images)) {
      write_image(folder / part / (std::to_string(i) + extension), image);
    }
  };
  const auto workload = make_workload(timed, device_, images_of(timed), 1);
  write(workload->first_arrays().in, "in", ".npy");
  workload->start();
  // As the command writes it.
  write(workload->first_arrays().out, "out",
        std::holds_alternative<BtvL1Options>(timed.work) ? ".png" : ".npy");
  workload->verify();
}

std::vector<Image> Meter::images_of(const Case& timed) {
  return timed.images ? timed.images(inputs_) : std::vector<Image>();
}

double Meter::rate_of(const ArrayCall& call) {
  double& rate = rates_[call.operation];
  if (rate == 0) {
    const Case timed = array_case(call, "", {3840, 2160});
    const Flight flight = full_flight(timed, device_);
    Lanes lanes;
    lanes.push_back(make_workload(timed, device_, {}, flight.calls));
    rate = lanes[0]->first_arrays().bytes() / time_calls(timed, lanes, flight).median;
  }
  return rate;
}

}  // namespace haliflow::bench
