#include <memory>

#include "haliflow/haliflow.h"
#include "src/io/writers.h"
#include "tools/command/files.h"
#include "tools/command/program.h"
#include "tools/command/subcommands.h"

namespace haliflow::command {
namespace {

struct WarpFlags {
  Path image;
  Path flow;
  Path output;
  DeviceFlags device;
};

void run_warp(const WarpFlags& flags) {
  Outputs outputs;
  io::StagedFile* file =
      outputs.add(flags.output, Outputs::Content::image, {flags.image, flags.flow});
  Warper warper(flags.device.open());
  const Image image = read_image(flags.image);
  io::write_image(*file, warper.warp(image, of_same_size(read_flow(flags.flow), flags.flow, image,
                                                         flags.image)));
  outputs.commit();
}

}  // namespace

void add_warp_command(CLI::App& app) {
  const auto flags = std::make_shared<WarpFlags>();
  CLI::App& warp = *app.add_subcommand("warp", "Move an image back along a flow");
  warp.add_option("IMAGE", flags->image, "The image that the flow leads to")->required();
  warp.add_option("FLOW", flags->flow, ".flo, KITTI .png or .npy")->required();
  warp.add_option("-o,--output", flags->output, "The result: .png, or .npy for any sample type")
      ->required();
  flags->device.add_to(warp);
  warp.callback([flags] { run_warp(*flags); });
}

}  // namespace haliflow::command
