#include "tools/command/flow.h"

#include <filesystem>
#include <future>
#include <iomanip>
#include <iostream>
#include <memory>
#include <optional>

#include "haliflow/haliflow.h"
#include "src/io/staged_file.h"
#include "src/io/writers.h"
#include "tools/command/program.h"
#include "tools/command/tvl1_flags.h"

namespace haliflow::command {
namespace {

using Path = std::string;

struct FlowFlags {
  Path first;
  Path second;
  Path output;
  std::optional<Path> picture;
  std::optional<Path> initial_flow;
  std::optional<Path> truth;
  std::string preset = "default";
  DeviceFlags device;
  TvL1Flags tvl1;
};

/// The flow may replace the initial flow, which it refines; nothing else that is read may be lost.
void check_spares_inputs(const FlowFlags& flags, const Path& output, bool is_flow) {
  for (const auto& input : {std::optional(flags.first), std::optional(flags.second), flags.truth,
                            is_flow ? std::nullopt : flags.initial_flow}) {
    std::error_code missing;
    if (input && std::filesystem::equivalent(*input, output, missing)) {
      throw CLI::ValidationError(output + " is an input, and would be overwritten");
    }
  }
}

void check_outputs(const FlowFlags& flags) {
  try {
    io::check_flow_extension(flags.output);
    if (flags.picture) {
      io::check_image_extension(*flags.picture);
    }
  } catch (const FileError& error) {
    throw CLI::ValidationError(error.what());
  }
  check_spares_inputs(flags, flags.output, true);
  if (flags.picture) {
    check_spares_inputs(flags, *flags.picture, false);
  }
}

struct Inputs {
  Image first;
  Image second;
  std::optional<Image> initial_flow;
  std::optional<Image> truth;
};

Inputs read_inputs(const FlowFlags& flags) {
  auto second = std::async(std::launch::async, read_image, flags.second);
  const Image first = read_image(flags.first);
  const auto of_same_size = [&](const Image& image, const Path& path) {
    const auto size = [](const Image& any) {
      return std::to_string(any.width()) + "x" + std::to_string(any.height());
    };
    if (size(image) != size(first)) {
      throw FileError(path + " is " + size(image) + ", but " + flags.first + " is " + size(first));
    }
    return image;
  };
  const auto flow_from = [&](const std::optional<Path>& path) {
    return path ? std::optional(of_same_size(read_flow(*path), *path)) : std::nullopt;
  };
  return {first, of_same_size(second.get(), flags.second), flow_from(flags.initial_flow),
          flow_from(flags.truth)};
}

void run_flow(const FlowFlags& flags) {
  TvL1Options options;
  check_usage([&] { options = flags.tvl1.options(flags.preset); });
  check_outputs(flags);
  io::StagedFile flow_file(flags.output);
  std::optional<io::StagedFile> picture_file;
  if (flags.picture && picture_file.emplace(*flags.picture).target() == flow_file.target()) {
    throw CLI::ValidationError("--picture and --output both name " + flags.output);
  }

  // A GPU takes longer to start than most images take to decode.
  auto reading = std::async(std::launch::async, read_inputs, std::cref(flags));
  std::optional<TvL1> solver;
  check_usage(
      [&] { solver.emplace(Device::named(flags.device.name, flags.device.threads), options); });
  const Inputs inputs = reading.get();
  const Image flow = solver->compute(inputs.first, inputs.second, inputs.initial_flow);

  const EndpointError error = inputs.truth ? endpoint_error(flow, *inputs.truth) : EndpointError{};
  io::write_flow(flow_file, flow);
  if (picture_file) {
    io::write_image(*picture_file, flow_picture(flow));
    picture_file->commit();
  }
  flow_file.commit();
  if (inputs.truth) {
    std::cout << "endpoint error: " << std::fixed << std::setprecision(4) << error.mean
              << " px (mean over " << error.pixels << " pixels)\n";
  }
}

}  // namespace

void add_flow_command(CLI::App& app) {
  const auto flags = std::make_shared<FlowFlags>();
  CLI::App& flow =
      *app.add_subcommand("flow", "Compute the optical flow from one image to another");
  flow.add_option("FIRST", flags->first, "PNG, JPEG, TIFF, PGM, PPM, PFM or .npy")->required();
  flow.add_option("SECOND", flags->second, "An image of the same size")->required();
  flow.add_option("-o,--output", flags->output, "The flow: .flo, KITTI .png or .npy")->required();
  flow.add_option("--picture", flags->picture, "Also draw the flow on the colour wheel, as .png");
  flow.add_option("--initial-flow", flags->initial_flow, "A flow to start from");
  flow.add_option("--truth", flags->truth, "Print the endpoint error against this flow");
  flow.add_option("--method", "The algorithm")->check(CLI::IsMember({"tvl1"}));
  flow.add_option("--preset", flags->preset, "default, opencv or fast");
  flags->device.add_to(flow);
  flags->tvl1.add_to(flow);
  flow.callback([flags] { run_flow(*flags); });
}

}  // namespace haliflow::command
