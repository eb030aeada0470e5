#include "tools/command/option_tables.h"

namespace haliflow::command {
namespace {

constexpr const char* kLevels = "Most pyramid levels; 0 takes as many as fit";
constexpr const char* kStep = "Ratio of the sides of adjacent levels";
constexpr const char* kWarps = "Linearisations on each level";
constexpr const char* kMedian = "Reach of the median filter, in pixels; 0 turns it off";
constexpr const char* kFullScale = "White in 16-bit and float images; 0 finds it";

}  // namespace

std::vector<Flag<TvL1Options>> tvl1_flags() {
  using O = TvL1Options;
  return {{"--tau", &O::tau, "Step of the dual update"},
          {"--lambda", &O::lambda, "Weight of the data term; smaller is smoother"},
          {"--theta", &O::theta, "Coupling of the data and smoothness terms"},
          {"--levels", &O::levels, kLevels},
          {"--warps", &O::warps, kWarps},
          {"--epsilon", &O::epsilon, "Change, in pixels, that ends a warp; 0 never does"},
          {"--iterations", &O::iterations, "Most iterations in a warp"},
          {"--scale-step", &O::scale_step, kStep},
          {"--gamma", &O::gamma, "Weight of the illumination term; 0 removes it"},
          {"--median-spacing", &O::median_spacing, kMedian},
          {"--data-term", &O::data_term, "What stays the same: texture or brightness"},
          {"--resampling", &O::resampling, "How levels are aligned: centred or corner"},
          {"--full-scale", &O::full_scale, kFullScale}};
}

std::vector<Flag<FarnebackOptions>> farneback_flags() {
  using O = FarnebackOptions;
  return {
      {"--reduced-levels", &O::reduced_levels, "Most pyramid levels besides the full size"},
      {"--shortest-side", &O::shortest_side, "No reduced level has a shorter side"},
      {"--scale-step", &O::scale_step, kStep},
      {"--fast-pyramids", &O::fast_pyramids, "true halves each level; needs a scale step of 0.5"},
      {"--window-size", &O::window_size, "Side of the averaging window"},
      {"--window", &O::window, "Its weights: box or gaussian"},
      {"--iterations", &O::iterations, "Iterations on each level"},
      {"--poly-radius", &O::poly_radius, "Radius of the polynomial expansion: 5 or 7"},
      {"--poly-sigma", &O::poly_sigma, "Width of its Gaussian"},
      {"--fills-flat-regions", &O::fills_flat_regions,
       "false draws regions without texture to zero"},
      {"--full-scale", &O::full_scale, kFullScale}};
}

std::vector<Flag<BroxOptions>> brox_flags() {
  using O = BroxOptions;
  return {{"--alpha", &O::alpha, "Weight of smoothness"},
          {"--gamma", &O::gamma, "Weight of gradient constancy"},
          {"--scale-step", &O::scale_step, kStep},
          {"--levels", &O::levels, kLevels},
          {"--warps", &O::warps, kWarps},
          {"--inner-iterations", &O::inner_iterations, "Updates of the robust weights in a warp"},
          {"--sweeps", &O::sweeps, "Red-black sweeps after each update"},
          {"--relaxation", &O::relaxation, "Their over-relaxation"},
          {"--normalises", &O::normalises, "true evens out strong and faint edges"},
          {"--median-spacing", &O::median_spacing, kMedian},
          {"--full-scale", &O::full_scale, kFullScale}};
}

std::vector<Flag<CsbpOptions>> csbp_flags() {
  using O = CsbpOptions;
  return {{"--disparities", &O::disparities, "How many are tried"},
          {"--min-disparity", &O::min_disparity, "The first of them, which may be negative"},
          {"--iterations", &O::iterations, "Half sweeps on each level"},
          {"--levels", &O::levels, "Most levels, up to 8; 0 takes them from the size"},
          {"--planes", &O::planes, "Candidates for each pixel at full size"},
          {"--messages", &O::messages, "int16 or float32"},
          {"--cost", &O::cost, "census or absolute-difference"},
          {"--max-data-term", &O::max_data_term, "The most that a pixel's match costs"},
          {"--data-weight", &O::data_weight, "Weight of that cost"},
          {"--disc-single-jump", &O::disc_single_jump, "Cost of a jump by one disparity"},
          {"--max-disc-term", &O::max_disc_term, "The most that a jump costs"},
          {"--local-minima", &O::local_minima, "false starts from the cheapest disparities"},
          {"--subpixel", &O::subpixel, "false gives whole pixels"},
          {"--left-right-check", &O::left_right_check, "false neither marks nor fills occlusions"},
          {"--median-spacing", &O::median_spacing, kMedian},
          {"--full-scale", &O::full_scale, kFullScale}};
}

std::vector<Flag<BtvL1Options>> btvl1_flags() {
  using O = BtvL1Options;
  return {{"--scale", &O::scale, "From 2 to 8; 4 in every preset"},
          {"--iterations", &O::iterations, "Steps of the descent"},
          {"--tau", &O::tau, "Their size, in grey levels"},
          {"--lambda", &O::lambda, "Weight of the prior; larger is smoother"},
          {"--alpha", &O::alpha, "Its decay with distance"},
          {"--kernel-size", &O::kernel_size, "Side of its neighbourhood"},
          {"--blur-size", &O::blur_size, "Taps of the lens's blur; 1 for a sharp lens"},
          {"--blur-sigma", &O::blur_sigma, "Its width, in pixels of the result"},
          {"--radius", &O::radius, "Frames on each side that contribute"},
          {"--full-scale", &O::full_scale, kFullScale}};
}

}  // namespace haliflow::command
