#include "haliflow/csbp.h"

#include <utility>

#include "kernels/stereo_export_f32.h"
#include "kernels/stereo_export_u8.h"
#include "src/device_port.h"
#include "src/overlap.h"
#include "src/ping_pong.h"
#include "src/stereo/propagation.h"
#include "src/stereo/refinement.h"
#include "src/views.h"

namespace haliflow {

using stereo::IntPlanes;

/// As for flow, only the work between reading the images and writing the result is in a graph.
class Csbp::Engine {
 public:
  Engine(const Device& device, const CsbpOptions& options)
      : options_(options),
        port_(device),
        gains_(port_, options.full_scale),
        features_(options),
        propagation_(port_.queue(), options),
        workspace_(port_.make_workspace()) {}

  const DevicePort& port() const { return port_; }
  std::size_t workspace_bytes() const {
    return workspace_.bytes() + gains_.workspace_bytes() + port_.staging_bytes();
  }

  void enqueue(const ImageView& left, const ImageView& right, const MutableImageView& disparity,
               const Stream& stream, const std::optional<MutableImageView>& valid) {
    check_images(left, right, disparity, valid);
    const runtime::Size size{left.width(), left.height()};
    Staged staged_left(left);
    Staged staged_right(right);
    Staged staged_disparity(disparity);
    Staged staged_valid(valid);
    runtime::Queue& queue = port_.queue();

    port_.run(stream, {&staged_left, &staged_right, &staged_disparity, &staged_valid}, [&] {
      workspace_.arrange([this, size](runtime::Layout& layout) { lay_out(layout, size); });
      features_.read(queue, gains_, {staged_left.upload(stream), staged_right.upload(stream)});
      const runtime::Array labels = queue.replay({size}, [this] { return solve(); });
      queue.launch(kernels::stereo_export_f32, labels, 1.0F / stereo::kStepsPerPixel,
                   runtime::f32(options_.min_disparity), as_array(staged_disparity.on_device()));
      staged_disparity.download(disparity, stream);
      if (valid) {
        queue.launch(kernels::stereo_export_u8, failures_, -255.0F, 255.0F,
                     as_array(staged_valid.on_device()));
        staged_valid.download(*valid, stream);
      }
    });
  }

 private:
  void check_images(const ImageView& left, const ImageView& right,
                    const MutableImageView& disparity,
                    const std::optional<MutableImageView>& valid) const {
    port_.check_picture(left, "the left image");
    port_.check_picture(right, "the right image");
    check_same_size(right, "the right image", left, "the left");
    port_.check_output(disparity, "the disparity", disparity_format(left.width(), left.height()));
    if (valid) {
      port_.check_output(*valid, "the validity mask", {left.width(), left.height()});
      check_apart(*valid, "the validity mask", disparity, "the disparity");
    }
  }

  /// The check only has to find gross errors, for which half of the resolution does as well.
  int right_level() const { return std::min(1, propagation_.level_count() - 1); }

  void lay_out(runtime::Layout& layout, runtime::Size size) {
    features_.lay_out(layout, size);
    propagation_.lay_out(layout, size);
    right_labels_ = layout.take_planes<std::int32_t>(propagation_.level(right_level()).size, 1);
    layout.overlay([&](runtime::Layout& early) { propagation_.lay_out_scratch(early); },
                   [&](runtime::Layout& late) {
                     labels_ = late.take_planes<std::int32_t>(size, 2);
                     fits_ = late.take_planes<std::int32_t>(size, 2);
                     failures_ = late.take_planes<std::int32_t>(size, 1);
                   });
  }

  IntPlanes solve() const {
    runtime::Queue& queue = port_.queue();
    const stereo::Refinement refinement{queue, options_};
    const IntPlanes left = features_.planes().slice(0);
    const IntPlanes right = features_.planes().slice(1);
    PingPongOf<std::int32_t> labels(labels_.slice(0), labels_.slice(1));

    features_.derive(queue);
    if (options_.left_right_check) {
      const int greatest = options_.min_disparity + options_.disparities - 1;
      propagation_.solve({right, left, greatest}, right_level(), right_labels_);
    }
    propagation_.solve({left, right, -options_.min_disparity}, 0, labels.current());
    if (options_.left_right_check) {
      refinement.cross_check(labels.current(), right_labels_, right_level(), failures_);
    } else {
      queue.zero(failures_.data, failures_.bytes());
    }
    if (options_.subpixel) {
      const auto [whole, refined] = labels.turn();
      refinement.find_fractions(whole, features_.planes(), fits_, refined);
    }
    if (options_.left_right_check) {
      const auto [checked, filled] = labels.turn();
      refinement.fill(checked, failures_, filled);
    }
    if (options_.median_spacing > 0) {
      const auto [rough, filtered] = labels.turn();
      refinement.take_median(rough, failures_, features_.left_grey(), filtered);
    }
    return labels.current();
  }

  CsbpOptions options_;
  DevicePort port_;
  Gains gains_;
  stereo::Features features_;
  stereo::Propagation propagation_;
  runtime::Workspace workspace_;
  IntPlanes right_labels_;
  IntPlanes labels_;
  IntPlanes fits_;
  IntPlanes failures_;
};

Csbp::Csbp(const Device& device, const CsbpOptions& options) {
  options.validate();
  engine_ = std::make_unique<Engine>(device, options);
}

Csbp::Csbp(Csbp&&) noexcept = default;
Csbp& Csbp::operator=(Csbp&&) noexcept = default;
Csbp::~Csbp() = default;

StereoResult Csbp::compute(const ImageView& left, const ImageView& right) {
  const Image valid({left.width(), left.height()}, left.location());
  return {engine_->port().compute(
              disparity_format(left.width(), left.height()), left.location(),
              [&](const Image& disparity) { enqueue(left, right, disparity, {}, valid); }),
          valid};
}

void Csbp::enqueue(const ImageView& left, const ImageView& right, const MutableImageView& disparity,
                   const Stream& stream, const std::optional<MutableImageView>& valid) {
  engine_->enqueue(left, right, disparity, stream, valid);
}

const Device& Csbp::device() const {
  return engine_->port().device();
}

std::size_t Csbp::workspace_bytes() const {
  return engine_->workspace_bytes();
}

}  // namespace haliflow
