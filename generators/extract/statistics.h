#pragma once

namespace haliflow {

/// What is gathered over a flow field: sums, and then maxima.
enum Statistic {
  kSumU,
  kSumV,
  kSumLength,
  kSumSquaredLength,
  /// Of vectors longer than a pixel.
  kCountMoving,
  kLongest,
  /// Absolute values.
  kLargestU,
  kLargestV,
  kStatistics
};

}  // namespace haliflow
