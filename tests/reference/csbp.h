#pragma once

#include <array>
#include <vector>

#include "haliflow/csbp.h"
#include "tests/reference/plane.h"

namespace haliflow::reference {

/// Constant-space belief propagation, with each message kept at its receiver.
class BeliefPropagation {
 public:
  struct Slot {
    int label = 0;
    double cost = 0;
    /// By the direction in which they travelled: left, right, up, down.
    std::array<double, 4> heard = {};
  };
  using Slots = std::vector<Slot>;

  static constexpr std::array kStepX = {-1, 1, 0, 0};
  static constexpr std::array kStepY = {0, 0, -1, 1};

  /// `features` has the view's own, then the other's.
  BeliefPropagation(const CsbpOptions& options, Stack features, int shift);

  /// The first call starts the coarsest level, and each later one the level below.
  void start(int level);
  void sweep(int colour);
  /// In sixteenths.
  Plane labels() const;

  const Plane& shape() const { return shape_; }
  const Slots& at(int x, int y) const { return pixels_[y * shape_.width() + x]; }

 private:
  double stored(double value) const;
  int block_cost(int x, int y, int side, int label) const;
  Slots choose(int x, int y, int level, Slots candidates) const;

  CsbpOptions options_;
  Stack features_;
  int shift_;
  double unit_ = 0;
  Plane shape_{0, 0};
  std::vector<Slots> pixels_;
};

}  // namespace haliflow::reference
