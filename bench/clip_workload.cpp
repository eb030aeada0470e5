// Super-resolution: a call takes a frame on the device to a result, with the window full.

#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "bench/samples.h"
#include "bench/workload.h"

namespace haliflow::bench {
namespace {

/// The mean distance, in grey levels, from the frame to what a camera would make of the result.
double misfit(const Image& result, const Image& frame, int scale) {
  const Image recorded = scenes::averaged(result, scale);
  const std::int64_t samples = frame.strides().row * frame.height();
  std::int64_t difference = 0;
  for (std::int64_t i = 0; i < samples; ++i) {
    difference += std::abs(static_cast<std::uint8_t*>(recorded.data())[i] -
                           static_cast<std::uint8_t*>(frame.data())[i]);
  }
  return static_cast<double>(difference) / static_cast<double>(samples);
}

class ClipWorkload final : public Workload {
 public:
  ClipWorkload(const Case& timed, const Device& device, const std::vector<Image>& clip, int calls)
      : Workload(timed, device, clip),
        options_(std::get<BtvL1Options>(timed.work)),
        solver_(device, options_),
        frames_(upload_images()) {
    ImageFormat format = clip[0].format();
    format.width *= options_.scale;
    format.height *= options_.scale;
    while (std::ssize(results_) < calls) {
      results_.push_back(make(format, timed.is_swept ? device.location() : Location::host()));
    }
  }

  void start() override { advance_to(options_.radius + 1); }

  void verify() override {
    advance_to(2 * options_.radius);
    check(1);
  }

  void enqueue(int call) override {
    solver_.push(frames_[frame_at(time_++)], stream_);
    if (solver_.ready() > 0) {
      solver_.enqueue_pull(results_[call], stream_);
    }
  }

  void spoil(int calls) override {
    const Image black(checked(0).format());
    std::memset(black.data(), 0, black.strides().row * black.height());
    for (int call = 0; call < calls; ++call) {
      copy(black, checked(call));
    }
  }

  void check(int calls) override {
    // Somebody else's clip may be noisy.
    const double most_misfit = case_.scoring ? 20 : 3;
    for (int call = 0; call < calls; ++call) {
      const Image result(checked(call), Location::host());
      const Image& frame = images_[frame_at(time_ - calls + call - options_.radius)];
      if (misfit(result, {last_rows(frame, result.height() / options_.scale), Location::host()},
                 options_.scale) >= most_misfit) {
        throw Error("the result does not match its frame");
      }
    }
  }

  Arrays first_arrays() const override { return {frames_, {results_[0]}}; }
  Image scored_result() const override {
    return enlarge_frame(device_, options_, images_, kScoredFrame);
  }
  std::size_t workspace_bytes() const override { return solver_.workspace_bytes(); }

 private:
  int frame_at(int time) const { return there_and_back(time, frames_.size()); }

  void advance_to(int time) {
    while (time_ < time) {
      enqueue(0);
    }
    wait();
  }

  MutableImageView checked(int call) const {
    return last_rows(results_[call], checked_rows(results_[call]));
  }

  BtvL1Options options_;
  BtvL1 solver_;
  std::vector<ImageView> frames_;
  std::vector<MutableImageView> results_;
  int time_ = 0;
};

}  // namespace

std::unique_ptr<Workload> make_clip_workload(const Case& timed, const Device& device,
                                             const std::vector<Image>& images, int calls) {
  return std::make_unique<ClipWorkload>(timed, device, images, calls);
}

}  // namespace haliflow::bench
