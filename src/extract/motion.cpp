#include "src/extract/motion.h"

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>

namespace haliflow::extract {

std::string motion_row(std::int64_t from, std::int64_t to, const Statistics& statistics,
                       double pixels) {
  const auto mean = [&](Statistic sum) { return statistics[sum] / pixels; };
  const double variance =
      mean(kSumSquaredLength) - mean(kSumU) * mean(kSumU) - mean(kSumV) * mean(kSumV);
  std::ostringstream row;
  row.imbue(std::locale::classic());
  row << std::fixed << from << ',' << to;
  for (const double value : {mean(kSumU), mean(kSumV), mean(kSumLength), statistics[kLongest],
                             std::sqrt(std::max(variance, 0.0)), mean(kCountMoving)}) {
    row << ',' << value;
  }
  row << '\n';
  return row.str();
}

}  // namespace haliflow::extract
