#pragma once

#include <memory>
#include <vector>

#include "haliflow/device.h"
#include "runtime/array.h"

namespace haliflow {

/// Weights that sum to 1, from -radius to radius.
using Weights = std::vector<double>;

Weights gaussian_weights(int radius, double sigma);
Weights box_weights(int radius);
/// The sum of k^power times the weight at k.
double moment(const Weights& weights, int power);

/// A filter's weights on a device, padded as generators/taps.h says. Copies share them.
class Filter {
 public:
  Filter(const Device& device, const Weights& weights);

  int radius() const { return radius_; }
  runtime::Array taps() const;

 private:
  int radius_;
  std::shared_ptr<void> memory_;
};

}  // namespace haliflow
