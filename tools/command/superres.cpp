#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <memory>

#include "haliflow/haliflow.h"
#include "src/io/fault.h"
#include "tools/command/enlargement.h"
#include "tools/command/files.h"
#include "tools/command/method_flags.h"
#include "tools/command/option_flags.h"
#include "tools/command/program.h"
#include "tools/command/subcommands.h"

namespace haliflow::command {
namespace {

struct SuperresFlags {
  Path input;
  Path output;
  std::optional<std::string> flow_method;
  std::string flow_preset = "default";
  OptionValues options;
  DeviceFlags device;
};

BtvL1Options chosen_options(const SuperresFlags& flags) {
  constexpr int kMostTaps = 31;
  const bool fits_taps = flags.options.has("--blur-sigma") && !flags.options.has("--blur-size");
  auto options =
      flags.options.chosen<BtvL1Options>(btvl1_flags(), "superres", [&](BtvL1Options& preset) {
        if (flags.flow_method) {
          preset.flow = flow_preset(*flags.flow_method, flags.flow_preset);
        }
        if (fits_taps) {
          preset.blur_size = kMostTaps;
        }
      });
  if (fits_taps) {
    options.blur_size =
        std::min(kMostTaps, 2 * static_cast<int>(std::ceil(3 * options.blur_sigma)) + 1);
  }
  return options;
}

void run_superres(const SuperresFlags& flags) {
  const BtvL1Options options = chosen_options(flags);
  spare_inputs(flags.input, flags.output);
  BtvL1 solver(flags.device.open(), options);
  FrameReader reader(flags.input);
  for (const std::filesystem::path& stray : reader.strays()) {
    std::cerr << "haliflow: '" << io::on_one_line(stray) << "' has no number, and is left out\n";
  }
  ResultFiles files(flags.output, flags.device.threads);
  enlarge_frames(reader, solver, files);
}

}  // namespace

void add_superres_command(CLI::App& app) {
  const auto flags = std::make_shared<SuperresFlags>();
  CLI::App& superres =
      *app.add_subcommand("superres", "Enlarge a clip, with detail from its neighbouring frames");
  superres
      .add_option("INPUT", flags->input,
                  "A video (decoded to 8-bit RGB), a folder of frames or a multi-page TIFF")
      ->required();
  superres
      .add_option("-o,--output", flags->output,
                  "The folder for a PNG of each frame; float frames give .npy")
      ->required();
  CLI::Option* method =
      superres.add_option("--flow-method", flags->flow_method,
                          "tvl1, farneback or brox, in place of the preset's flow");
  superres.add_option("--flow-preset", flags->flow_preset, "That method's preset")->needs(method);
  flags->options.add_to(superres, btvl1_flags());
  superres.footer("--blur-sigma without --blur-size sets the taps too.");
  flags->device.add_to(superres);
  superres.callback([flags] { run_superres(*flags); });
}

}  // namespace haliflow::command
