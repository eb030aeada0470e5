// The table of motion statistics.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "generators/extract/statistics.h"

namespace haliflow::extract {

using Statistics = std::array<double, kStatistics>;

inline constexpr std::string_view kMotionHeader =
    "from_frame,to_frame,mean_u,mean_v,mean_length,max_length,spread,moving_share\n";

std::string motion_row(std::int64_t from, std::int64_t to, const Statistics& statistics,
                       double pixels);

}  // namespace haliflow::extract
