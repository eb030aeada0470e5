#include "src/filter.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "generators/taps.h"
#include "runtime/backend.h"

namespace haliflow {
namespace {

Weights normalised(Weights weights) {
  const double total = std::ranges::fold_left(weights, 0.0, std::plus());
  for (double& weight : weights) {
    weight /= total;
  }
  return weights;
}

int radius_of(const Weights& weights) {
  return static_cast<int>(weights.size() / 2);
}

int padded_length(int radius) {
  return 2 * (radius + kTapPadding) + 1;
}

}  // namespace

Weights gaussian_weights(int radius, double sigma) {
  Weights weights;
  for (int k = -radius; k <= radius; ++k) {
    weights.push_back(k == 0 ? 1 : std::exp(-0.5 * (k / sigma) * (k / sigma)));
  }
  return normalised(weights);
}

Weights box_weights(int radius) {
  return normalised(Weights(2 * radius + 1, 1));
}

double moment(const Weights& weights, int power) {
  double sum = 0;
  for (int k = -radius_of(weights); k <= radius_of(weights); ++k) {
    sum += std::pow(k, power) * weights[k + radius_of(weights)];
  }
  return sum;
}

Filter::Filter(const Device& device, const Weights& weights) : radius_(radius_of(weights)) {
  std::vector<float> table(padded_length(radius_));
  std::ranges::copy(weights, table.begin() + kTapPadding);
  const std::size_t bytes = table.size() * sizeof(float);
  memory_ = device.backend().allocate(bytes);
  // On a stream of its own, so that it does not wait for the application's work.
  const Stream stream(device);
  device.backend().enqueue_copy({table.data(), bytes, memory_.get(), bytes, bytes}, stream);
  stream.synchronize(device);
}

runtime::Array Filter::taps() const {
  return runtime::Array::vector(static_cast<const float*>(memory_.get()), padded_length(radius_));
}

}  // namespace haliflow
