#include "tools/command/tvl1_flags.h"

namespace haliflow::command {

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
  add(app, "--median", &TvL1Options::median, "Side of the median filter: 3, 5, or 0 for none");
  add(app, "--resampling", &TvL1Options::resampling, "centred, or corner as in OpenCV")
      ->transform([](const std::string& name) {
        if (name != "centred" && name != "corner") {
          throw CLI::ValidationError(name + " is neither centred nor corner");
        }
        return std::to_string(
            static_cast<int>(name == "corner" ? Resampling::corner : Resampling::centred));
      })
      ->type_name("TEXT");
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
