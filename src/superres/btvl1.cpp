#include "haliflow/btvl1.h"

#include <algorithm>
#include <string>

#include "kernels/superres_export_float32.h"
#include "kernels/superres_export_uint16.h"
#include "kernels/superres_export_uint8.h"
#include "src/device_port.h"
#include "src/rules.h"
#include "src/sample_types.h"
#include "src/superres/reconstruction.h"
#include "src/views.h"

namespace haliflow {

class BtvL1::Engine {
 public:
  /// How far the solver has come through the frames that it was given.
  struct Clip {
    ImageFormat format;
    Location location = Location::host();
    std::int64_t pushed = 0;
    std::int64_t pulled = 0;
    bool has_ended = false;
  };

  Engine(const Device& device, const BtvL1Options& options)
      : options_(options),
        port_(device),
        gains_(port_, options.full_scale),
        window_(device, options),
        alignment_(port_.queue(), options),
        reconstruction_(port_.queue(), options),
        workspace_(port_.make_workspace()) {}

  const DevicePort& port() const { return port_; }
  Clip& clip() { return clip_; }
  std::size_t workspace_bytes() const {
    return workspace_.bytes() + gains_.workspace_bytes() + window_.flow_solver_bytes() +
           port_.staging_bytes();
  }

  int ready() const {
    return static_cast<int>(std::max<std::int64_t>(
        0, clip_.pushed - clip_.pulled - (clip_.has_ended ? 0 : options_.radius)));
  }

  ImageFormat enlarged(ImageFormat format) const {
    format.width *= options_.scale;
    format.height *= options_.scale;
    return format;
  }

  void push(const ImageView& frame, const Stream& stream) {
    const bool begins_clip = clip_.pushed == 0 || clip_.has_ended;
    check_frame(frame, begins_clip);
    Staged staged(frame);
    port_.run(stream, {&staged}, [&] {
      if (begins_clip) {
        clip_ = {frame.format()};
        workspace_.arrange([this](runtime::Layout& layout) { lay_out(layout); });
      }
      window_.store(port_.queue(), clip_.pushed, staged.upload(stream), stream);
    });
    clip_.location = frame.location();
    ++clip_.pushed;
  }

  void pull(const MutableImageView& result, const Stream& stream) {
    if (ready() == 0) {
      throw InvalidArgument("no result is ready: push more frames, or flush");
    }
    port_.check_output(result, "the result", enlarged(clip_.format));
    Staged staged(result);
    runtime::Queue& queue = port_.queue();
    port_.run(stream, {&staged}, [&] {
      // Thresholds are in grey levels, so a window's frames all take the gain of its base.
      const Gain gain = gains_.of_one(window_.view(clip_.pulled), clip_.format.type);
      alignment_.align(window_, clip_.pulled, clip_.pushed, gain);
      const runtime::Array estimate =
          queue.replay({size(), {channel_count(clip_.format.channels)}},
                       [this] { return reconstruction_.solve(alignment_.evidence()); });
      queue.launch(by_type(result.type(), kernels::superres_export_uint8,
                           kernels::superres_export_uint16, kernels::superres_export_float32),
                   estimate, options_.scale, gain.stated, gain.found,
                   alignment_.evidence().contrast_sums, as_array(staged.on_device()));
      staged.download(result, stream);
    });
    ++clip_.pulled;
  }

 private:
  runtime::Size size() const { return {clip_.format.width, clip_.format.height}; }

  void check_frame(const ImageView& frame, bool begins_clip) const {
    port_.check_picture(frame, "the frame");
    if (ready() > 0) {
      throw InvalidArgument("a result is ready: pull it before the next frame");
    }
    if (!begins_clip && frame.format() != clip_.format) {
      refuse("the frame", to_string(frame.format()), "the clip is " + to_string(clip_.format));
    }
    const ImageFormat result = enlarged(frame.format());
    check_size(result.width, result.height, "the result's size");
  }

  void lay_out(runtime::Layout& layout) {
    const int channels = channel_count(clip_.format.channels);
    window_.lay_out(layout, clip_.format);
    alignment_.lay_out(layout, size(), channels);
    reconstruction_.lay_out(layout, size(), channels);
  }

  BtvL1Options options_;
  DevicePort port_;
  Gains gains_;
  superres::FrameWindow window_;
  superres::Alignment alignment_;
  superres::Reconstruction reconstruction_;
  runtime::Workspace workspace_;
  Clip clip_;
};

BtvL1::BtvL1(const Device& device, const BtvL1Options& options) {
  options.validate();
  engine_ = std::make_unique<Engine>(device, options);
}

BtvL1::BtvL1(BtvL1&&) noexcept = default;
BtvL1& BtvL1::operator=(BtvL1&&) noexcept = default;
BtvL1::~BtvL1() = default;

void BtvL1::push(const ImageView& frame, const Stream& stream) {
  engine_->push(frame, stream);
}

void BtvL1::flush() {
  engine_->clip().has_ended = true;
}

void BtvL1::reset() {
  engine_->clip() = {};
}

int BtvL1::ready() const {
  return engine_->ready();
}

std::optional<Image> BtvL1::pull() {
  if (ready() == 0) {
    return std::nullopt;
  }
  const Engine::Clip& clip = engine_->clip();
  return engine_->port().compute(engine_->enlarged(clip.format), clip.location,
                                 [&](const Image& result) { enqueue_pull(result); });
}

void BtvL1::enqueue_pull(const MutableImageView& result, const Stream& stream) {
  engine_->pull(result, stream);
}

const Device& BtvL1::device() const {
  return engine_->port().device();
}

std::size_t BtvL1::workspace_bytes() const {
  return engine_->workspace_bytes();
}

}  // namespace haliflow
