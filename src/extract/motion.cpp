#include "src/extract/motion.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace haliflow::extract {

std::string motion_row(std::int64_t from, std::int64_t to, const Statistics& statistics,
                       double pixels) {
  const auto mean = [&](Statistic sum) { return statistics[sum] / pixels; };
  const double variance =
      mean(kSumSquaredLength) - mean(kSumU) * mean(kSumU) - mean(kSumV) * mean(kSumV);
  return std::format("{},{},{:f},{:f},{:f},{:f},{:f},{:f}\n", from, to, mean(kSumU), mean(kSumV),
                     mean(kSumLength), statistics[kLongest], std::sqrt(std::max(variance, 0.0)),
                     mean(kCountMoving));
}

}  // namespace haliflow::extract
