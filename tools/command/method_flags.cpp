#include "tools/command/method_flags.h"

#include <vector>

#include "haliflow/haliflow.h"
#include "src/rules.h"

namespace haliflow::command {
namespace {

constexpr const char* kLevels = "Most pyramid levels; 0 takes as many as fit";
constexpr const char* kStep = "Ratio of the sides of adjacent levels";
constexpr const char* kWarps = "Linearisations on each level";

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
  return {{"--reduced-levels", &O::reduced_levels, "Most pyramid levels besides the full size"},
          {"--shortest-side", &O::shortest_side, "No reduced level has a shorter side"},
          {"--scale-step", &O::scale_step, kStep},
          {"--fast-pyramids", &O::fast_pyramids, "true halves each level; needs --scale-step 0.5"},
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

/// Calls `visit` with each method's name and flags.
template <typename Visit>
void for_each_method(const Visit& visit) {
  visit("tvl1", tvl1_flags());
  visit("farneback", farneback_flags());
  visit("brox", brox_flags());
}

}  // namespace

FlowOptions flow_preset(const std::string& method, const std::string& preset) {
  std::optional<FlowOptions> options;
  for_each_method(
      [&]<typename Options>(const std::string& name, const std::vector<Flag<Options>>& /*flags*/) {
        if (name == method) {
          options = Options::preset(preset);
        }
      });
  require(options.has_value(), "the flow method", method, "must be tvl1, farneback or brox");
  return *options;
}

void MethodFlags::add_to(CLI::App& app) {
  std::vector<std::string> methods;
  std::string listing;
  for_each_method([&](const std::string& method, const auto& flags) {
    methods.push_back(method);
    listing += "\nOptions of " + method + " (each takes a value, and overrides the preset):\n";
    for (const auto& flag : flags) {
      listing += "  " + flag.name + std::string(28 - flag.name.size(), ' ') + flag.help + "\n";
      // Methods share some flags, so the help lists them by method, below the rest.
      if (CLI::Option* added = values_.add_flag(app, flag.name, flag.help)) {
        added->group("");
      }
    }
  });
  app.add_option("--method", method_, "The algorithm")
      ->check(CLI::IsMember(methods))
      ->capture_default_str();
  values_.add_preset_flag(app);
  app.footer(listing.substr(1));
}

FlowOptions MethodFlags::chosen() const {
  FlowOptions options;
  for_each_method([&](const std::string& method, const auto& flags) {
    if (method == method_) {
      options = values_.chosen(flags, method);
    }
  });
  return options;
}

}  // namespace haliflow::command
