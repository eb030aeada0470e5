// The variants of the kernels of belief propagation, and the choice among them.
#pragma once

#include <algorithm>
#include <array>

#include "haliflow/csbp.h"
#include "kernels/stereo_bequeath_float32.h"
#include "kernels/stereo_bequeath_int16.h"
#include "kernels/stereo_decide_float32.h"
#include "kernels/stereo_decide_int16.h"
#include "kernels/stereo_inherit_float32.h"
#include "kernels/stereo_inherit_int16.h"
#include "kernels/stereo_match_census_1.h"
#include "kernels/stereo_match_census_2.h"
#include "kernels/stereo_match_census_4.h"
#include "kernels/stereo_match_census_8.h"
#include "kernels/stereo_match_census_coarsest_1.h"
#include "kernels/stereo_match_census_coarsest_8.h"
#include "kernels/stereo_match_colour_1.h"
#include "kernels/stereo_match_colour_2.h"
#include "kernels/stereo_match_colour_4.h"
#include "kernels/stereo_match_colour_8.h"
#include "kernels/stereo_match_colour_coarsest_1.h"
#include "kernels/stereo_match_colour_coarsest_8.h"
#include "kernels/stereo_rank_16.h"
#include "kernels/stereo_rank_4.h"
#include "kernels/stereo_rank_8.h"
#include "kernels/stereo_rank_coarsest.h"
#include "kernels/stereo_start_float32.h"
#include "kernels/stereo_start_int16.h"
#include "kernels/stereo_sweep_float32.h"
#include "kernels/stereo_sweep_int16.h"

namespace haliflow::stereo {

struct LevelKernels {
  decltype(kernels::stereo_start_int16) start;
  decltype(kernels::stereo_inherit_int16) inherit;
  decltype(kernels::stereo_sweep_int16) sweep;
  decltype(kernels::stereo_bequeath_int16) bequeath;
  decltype(kernels::stereo_decide_int16) decide;
};

inline LevelKernels level_kernels(MessageType type) {
  using namespace kernels;
  if (type == MessageType::int16) {
    return {stereo_start_int16, stereo_inherit_int16, stereo_sweep_int16, stereo_bequeath_int16,
            stereo_decide_int16};
  }
  return {stereo_start_float32, stereo_inherit_float32, stereo_sweep_float32,
          stereo_bequeath_float32, stereo_decide_float32};
}

inline auto match_kernel(MatchCost cost, int level, bool is_coarsest) {
  using namespace kernels;
  constexpr std::array kCensus = {stereo_match_census_1,          stereo_match_census_2,
                                  stereo_match_census_4,          stereo_match_census_8,
                                  stereo_match_census_coarsest_1, stereo_match_census_coarsest_8};
  constexpr std::array kColour = {stereo_match_colour_1,          stereo_match_colour_2,
                                  stereo_match_colour_4,          stereo_match_colour_8,
                                  stereo_match_colour_coarsest_1, stereo_match_colour_coarsest_8};
  const int variant = !is_coarsest ? std::min(level, 3) : level < 3 ? 4 : 5;
  return (cost == MatchCost::census ? kCensus : kColour)[variant];
}

struct RankKernel {
  decltype(kernels::stereo_rank_4) kernel;
  int places;
};

inline RankKernel rank_kernel(int slots, bool is_coarsest) {
  using namespace kernels;
  return is_coarsest  ? RankKernel{stereo_rank_coarsest, 32}
         : slots <= 4 ? RankKernel{stereo_rank_4, 4}
         : slots <= 8 ? RankKernel{stereo_rank_8, 8}
                      : RankKernel{stereo_rank_16, 16};
}

}  // namespace haliflow::stereo
