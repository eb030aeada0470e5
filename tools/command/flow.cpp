#include <algorithm>
#include <format>
#include <future>
#include <memory>

#include "haliflow/haliflow.h"
#include "src/io/writers.h"
#include "tools/command/files.h"
#include "tools/command/method_flags.h"
#include "tools/command/program.h"
#include "tools/command/subcommands.h"

namespace haliflow::command {
namespace {

struct FlowFlags {
  Path first;
  Path second;
  Path output;
  OptionalPath picture;
  OptionalPath mask;
  OptionalPath initial_flow;
  OptionalPath truth;
  DeviceFlags device;
  MethodFlags method;
};

struct Inputs {
  Image first;
  Image second;
  std::optional<Image> initial_flow;
  std::optional<Image> truth;
};

Inputs read_inputs(const FlowFlags& flags) {
  auto second = std::async(std::launch::async, read_image, flags.second);
  const Image first = read_image(flags.first);
  const auto flow_from = [&](const OptionalPath& path) {
    return path ? std::optional(of_same_size(read_flow(*path), *path, first, flags.first))
                : std::nullopt;
  };
  return {first, of_same_size(second.get(), flags.second, first, flags.first),
          flow_from(flags.initial_flow), flow_from(flags.truth)};
}

/// A start for the backward flow: at each pixel, the reverse of the forward vector that ends near
/// it.
Image reversed(Warper& warper, const Image& flow) {
  Image negated(flow.format());
  const auto* values = static_cast<const float*>(flow.data());
  std::transform(values, values + 2L * flow.width() * flow.height(),
                 static_cast<float*>(negated.data()), std::negate());
  return warper.warp(negated, negated);
}

Image consistency_mask(FlowSolver& solver, const Inputs& inputs, const Image& forward) {
  Warper warper(solver.device());
  const auto seed =
      inputs.initial_flow ? std::optional(reversed(warper, *inputs.initial_flow)) : std::nullopt;
  return warper.consistency_mask(forward, solver.compute_next(inputs.first, seed));
}

void run_flow(const FlowFlags& flags) {
  const FlowOptions options = flags.method.chosen();
  Outputs outputs;
  // The flow may replace the initial flow, which it refines.
  std::vector<OptionalPath> spared = {flags.first, flags.second, flags.truth};
  io::StagedFile* flow_file = outputs.add(flags.output, Outputs::Content::flow, spared);
  spared.push_back(flags.initial_flow);
  io::StagedFile* picture_file = outputs.add(flags.picture, Outputs::Content::image, spared);
  io::StagedFile* mask_file = outputs.add(flags.mask, Outputs::Content::image, spared);

  // A GPU takes longer to start than most images take to decode.
  auto reading = std::async(std::launch::async, read_inputs, std::cref(flags));
  FlowSolver solver = make_flow_solver(flags.device.open(), options);
  const Inputs inputs = reading.get();
  const Image flow = solver.compute(inputs.first, inputs.second, inputs.initial_flow);

  const EndpointError error = inputs.truth ? endpoint_error(flow, *inputs.truth) : EndpointError{};
  io::write_flow(*flow_file, flow);
  if (picture_file != nullptr) {
    io::write_image(*picture_file, flow_picture(flow));
  }
  if (mask_file != nullptr) {
    io::write_image(*mask_file, consistency_mask(solver, inputs, flow));
  }
  if (inputs.truth) {
    print_line(
        std::format("endpoint error: {:.4f} px (mean over {} pixels)", error.mean, error.pixels));
  }
  outputs.commit();
}

}  // namespace

void add_flow_command(CLI::App& app) {
  const auto flags = std::make_shared<FlowFlags>();
  CLI::App& flow =
      *app.add_subcommand("flow", "Compute the optical flow from one image to another");
  flow.add_option("FIRST", flags->first, "PNG, JPEG, TIFF, BMP, PGM, PPM, PFM or .npy")->required();
  flow.add_option("SECOND", flags->second, "An image of the same size")->required();
  flow.add_option("-o,--output", flags->output, "The flow: .flo, KITTI .png or .npy")->required();
  flow.add_option("--picture", flags->picture, "Also draw the flow on the colour wheel, as .png");
  flow.add_option("--mask", flags->mask,
                  "Also mark in white, as .png, where the backward flow agrees");
  flow.add_option("--initial-flow", flags->initial_flow, "A flow to start from");
  flow.add_option("--truth", flags->truth, "Print the endpoint error against this flow");
  flags->method.add_to(flow);
  flags->device.add_to(flow);
  flow.callback([flags] { run_flow(*flags); });
}

}  // namespace haliflow::command
