// Flow and stereo.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include "bench/workload.h"

namespace haliflow::bench {
namespace {

/// Whether a flow or a disparity is finite, and brings the second image closer to the first.
bool explains(const ImageView& result, const ImageView& first, const ImageView& second) {
  const bool is_flow = result.channels() == Channels::uv;
  const auto nearest = [](float at, int side) {
    return static_cast<int>(std::clamp<long>(std::lround(at), 0, side - 1));
  };
  std::int64_t still = 0;
  std::int64_t moved = 0;
  for (int y = 0; y < result.height(); ++y) {
    for (int x = 0; x < result.width(); ++x) {
      const float to_x = x + (is_flow ? 1.0F : -1.0F) * result.at<float>(x, y);
      const float to_y = y + (is_flow ? result.at<float>(x, y, 1) : 0);
      if (!std::isfinite(to_x + to_y)) {
        return false;
      }
      const int level = first.at<std::uint8_t>(x, y);
      still += std::abs(level - second.at<std::uint8_t>(x, y));
      moved += std::abs(level - second.at<std::uint8_t>(nearest(to_x, result.width()),
                                                        nearest(to_y, result.height())));
    }
  }
  return is_flow ? moved < still : 3 * moved < 2 * still;
}

std::size_t bytes_of(const Image& image) {
  return image.strides().row * image.height();
}

template <typename Solver>
class PairWorkload final : public Workload {
 public:
  PairWorkload(const Case& timed, Solver solver, const ImageFormat& format,
               const std::vector<Image>& images, int calls)
      : Workload(timed, solver.device(), images),
        solver_(std::move(solver)),
        pair_(upload_images()) {
    while (std::ssize(results_) < calls) {
      results_.push_back(make(format, device_.location()));
    }
  }

  void verify() override {
    expected_.emplace(checked(results_[0]), Location::host());
    scratch_.emplace(expected_->format());
    // A score says more, and its images may be of any kind.
    if (!case_.scoring && !explains(*expected_, checked(images_[0]), checked(images_[1]))) {
      throw Error("the result does not match the images");
    }
  }

  void enqueue(int call) override { solver_.enqueue(pair_[0], pair_[1], results_[call], stream_); }

  void spoil(int calls) override {
    std::memset(scratch_->data(), 0xff, bytes_of(*scratch_));
    for (int call = 0; call < calls; ++call) {
      copy(*scratch_, checked(results_[call]));
    }
  }

  void check(int calls) override {
    for (int call = 0; call < calls; ++call) {
      copy(checked(results_[call]), *scratch_);
      if (std::memcmp(scratch_->data(), expected_->data(), bytes_of(*scratch_)) != 0) {
        throw Error("the result differs between runs");
      }
    }
  }

  Arrays first_arrays() const override { return {pair_, {results_[0]}}; }
  std::size_t workspace_bytes() const override { return solver_.workspace_bytes(); }

 private:
  MutableImageView checked(const MutableImageView& image) const {
    return last_rows(image, checked_rows(image));
  }

  Solver solver_;
  std::vector<ImageView> pair_;
  std::vector<MutableImageView> results_;
  std::optional<Image> expected_;
  std::optional<Image> scratch_;
};

}  // namespace

std::unique_ptr<Workload> make_pair_workload(const Case& timed, const Device& device,
                                             const std::vector<Image>& images, int calls) {
  const auto [width, height, is_unaligned] = timed.shape;
  if (const auto* flow = std::get_if<FlowOptions>(&timed.work)) {
    return std::make_unique<PairWorkload<FlowSolver>>(timed, make_flow_solver(device, *flow),
                                                      flow_format(width, height), images, calls);
  }
  return std::make_unique<PairWorkload<Csbp>>(timed,
                                              Csbp(device, std::get<CsbpOptions>(timed.work)),
                                              disparity_format(width, height), images, calls);
}

}  // namespace haliflow::bench
