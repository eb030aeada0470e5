#include "tools/command/tvl1_flags.h"

#include <map>

namespace haliflow::command {
namespace {

template <typename Enum>
void accept_names(CLI::Option* option, const std::map<std::string, Enum>& names) {
  // The later transform runs first.
  option->type_name("TEXT")
      ->transform([names](const std::string& name) {
        return std::to_string(static_cast<int>(names.at(name)));
      })
      ->transform(CLI::IsMember(names));
}

}  // namespace

template <typename T>
CLI::Option* TvL1Flags::add(CLI::App& app, const std::string& flag, T TvL1Options::*field,
                            const std::string& help) {
  const auto remember = [this, field](const T& value) {
    overrides_.emplace_back([field, value](TvL1Options& options) { options.*field = value; });
  };
  return app.add_option_function<T>(flag, remember, help)
      ->group("TV-L1 (each overrides the preset)");
}

void TvL1Flags::add_to(CLI::App& app) {
  add(app, "--tau", &TvL1Options::tau, "Step of the dual update");
  add(app, "--lambda", &TvL1Options::lambda, "Weight of the data term; smaller is smoother");
  add(app, "--theta", &TvL1Options::theta, "Coupling of the data and smoothness terms");
  add(app, "--levels", &TvL1Options::levels, "Most pyramid levels; 0 takes as many as fit");
  add(app, "--warps", &TvL1Options::warps, "Linearisations on each level");
  add(app, "--epsilon", &TvL1Options::epsilon, "Change, in pixels, that ends a warp; 0 never does");
  add(app, "--iterations", &TvL1Options::iterations, "Most iterations in a warp");
  add(app, "--scale-step", &TvL1Options::scale_step, "Ratio of the sides of adjacent levels");
  add(app, "--gamma", &TvL1Options::gamma, "Weight of the illumination term; 0 removes it");
  add(app, "--median-spacing", &TvL1Options::median_spacing,
      "Reach of the median filter, in pixels; 0 turns it off");
  accept_names<DataTerm>(
      add(app, "--data-term", &TvL1Options::data_term, "What stays the same between the images"),
      {{"texture", DataTerm::texture}, {"brightness", DataTerm::brightness}});
  accept_names<Resampling>(
      add(app, "--resampling", &TvL1Options::resampling, "How the pyramid's levels are aligned"),
      {{"centred", Resampling::centred}, {"corner", Resampling::corner}});
  add(app, "--full-scale", &TvL1Options::full_scale,
      "White in 16-bit and float images; 0 finds it");
}

TvL1Options TvL1Flags::options(const std::string& preset) const {
  TvL1Options options = TvL1Options::preset(preset);
  for (const auto& apply : overrides_) {
    apply(options);
  }
  options.validate();
  return options;
}

}  // namespace haliflow::command
