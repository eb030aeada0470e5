#include <algorithm>
#include <cmath>
#include <format>
#include <future>
#include <iostream>
#include <memory>

#include "haliflow/haliflow.h"
#include "src/io/pixels.h"
#include "src/io/writers.h"
#include "src/stereo/depth.h"
#include "tools/command/files.h"
#include "tools/command/option_flags.h"
#include "tools/command/program.h"
#include "tools/command/subcommands.h"

namespace haliflow::command {
namespace {

struct StereoFlags {
  Path left;
  Path right;
  Path output;
  OptionalPath picture;
  OptionalPath mask;
  OptionalPath depth;
  OptionalPath cloud;
  OptionalPath truth;
  OptionalPath truth_mask;
  double truth_scale = 0;
  bool recommended = false;
  StereoCamera camera;
  OptionValues options;
  DeviceFlags device;
};

struct Inputs {
  Image left;
  Image right;
  std::optional<Image> truth;
  std::optional<Image> truth_mask;
};

Inputs read_inputs(const StereoFlags& flags) {
  auto right = std::async(std::launch::async, read_image, flags.right);
  const Image left = read_image(flags.left);
  const auto from = [&](const OptionalPath& path, const auto& read) {
    return path ? std::optional(of_same_size(read(*path), *path, left, flags.left)) : std::nullopt;
  };
  return {
      left, of_same_size(right.get(), flags.right, left, flags.left),
      from(flags.truth, [&](const Path& path) { return read_disparity(path, flags.truth_scale); }),
      from(flags.truth_mask, read_image)};
}

CsbpOptions options_for(const StereoFlags& flags, int width, int height) {
  return flags.options.chosen<CsbpOptions>(csbp_flags(), "stereo", [&](CsbpOptions& preset) {
    preset = flags.recommended ? preset.recommended_for(width, height) : preset;
  });
}

void check_flags(const StereoFlags& flags) {
  if (!flags.recommended && !flags.options.has("--disparities")) {
    throw CLI::RequiredError("--disparities");
  }
  options_for(flags, 1, 1);
  if (flags.depth || flags.cloud) {
    check_usage([&] { flags.camera.validate(); });
  }
}

/// That is usually a wrong --truth-scale, or an unusual mark for unknown pixels.
void warn_if_out_of_range(const Image& truth, const CsbpOptions& options) {
  const double half = (options.disparities - 1) / 2.0;
  const Image middle(truth.format());
  std::ranges::fill(io::samples_of<float>(middle),
                    static_cast<float>(options.min_disparity + half));
  if (const double percent = bad_pixels(middle, truth, std::nullopt, half).percent; percent >= 5) {
    std::cerr << "haliflow: " << std::lround(percent)
              << "% of the truth is outside the disparities that were tried\n";
  }
}

void run_stereo(const StereoFlags& flags) {
  using Content = Outputs::Content;
  check_flags(flags);
  Outputs outputs;
  const std::vector<OptionalPath> spared = {flags.left, flags.right, flags.truth, flags.truth_mask};
  io::StagedFile* disparity_file = outputs.add(flags.output, Content::map, spared);
  io::StagedFile* picture_file = outputs.add(flags.picture, Content::image, spared);
  io::StagedFile* mask_file = outputs.add(flags.mask, Content::image, spared);
  io::StagedFile* depth_file = outputs.add(flags.depth, Content::map, spared);
  io::StagedFile* cloud_file = outputs.add(flags.cloud, Content::cloud, spared);

  // A GPU takes longer to start than most images take to decode.
  auto reading = std::async(std::launch::async, read_inputs, std::cref(flags));
  const Device device = flags.device.open();
  const Inputs inputs = reading.get();
  const CsbpOptions options = options_for(flags, inputs.left.width(), inputs.left.height());
  const auto [disparity, valid] = Csbp(device, options).compute(inputs.left, inputs.right);

  const BadPixels bad =
      inputs.truth ? bad_pixels(disparity, *inputs.truth, inputs.truth_mask) : BadPixels{};
  io::write_map(*disparity_file, disparity);
  if (picture_file != nullptr) {
    io::write_image(*picture_file, disparity_picture(disparity));
  }
  if (mask_file != nullptr) {
    io::write_image(*mask_file, valid);
  }
  if (flags.depth || flags.cloud) {
    const Image depth = depth_from_disparity(disparity, flags.camera);
    if (depth_file != nullptr) {
      io::write_depth(*depth_file, depth);
    }
    if (cloud_file != nullptr) {
      io::write_ply(*cloud_file, stereo::point_cloud(depth, flags.camera, inputs.left, valid));
      cloud_file->close();
    }
  }
  if (inputs.truth) {
    print_line(std::format("bad pixels: {:.2f}% (more than 2 px off, of {} pixels)", bad.percent,
                           bad.pixels));
    warn_if_out_of_range(*inputs.truth, options);
  }
  outputs.commit();
}

void add_depth_flags(CLI::App& stereo, StereoFlags& flags) {
  const auto add = [&](const char* name, auto& value, const char* help) {
    return stereo.add_option(name, value, help)->group("Depth");
  };
  StereoCamera& camera = flags.camera;
  CLI::Option* focal = add("--focal-length", camera.focal_length, "In pixels");
  CLI::Option* baseline = add("--baseline", camera.baseline, "In the unit wanted for depth");
  add("--principal-x", camera.principal_x, "In pixels of the left image; by default its middle");
  add("--principal-y", camera.principal_y, "Likewise");
  add("--disparity-offset", camera.disparity_offset, "The right principal x less the left");
  add("--depth", flags.depth, "Also write depth: .pfm, KITTI .png or .npy")->needs(focal, baseline);
  add("--cloud", flags.cloud, "Also write the valid pixels as .ply")->needs(focal, baseline);
}

}  // namespace

void add_stereo_command(CLI::App& app) {
  const auto flags = std::make_shared<StereoFlags>();
  CLI::App& stereo = *app.add_subcommand("stereo", "Compute the disparity of a rectified pair");
  stereo.add_option("LEFT", flags->left, "PNG, JPEG, TIFF, BMP, PGM, PPM, PFM or .npy")->required();
  stereo.add_option("RIGHT", flags->right, "An image of the same size")->required();
  stereo.add_option("-o,--output", flags->output, "The disparity: .pfm, KITTI .png or .npy")
      ->required();
  stereo.add_option("--picture", flags->picture, "Also draw it in colour, as .png");
  stereo.add_option("--mask", flags->mask,
                    "Also mark in white, as .png, where the two views agree");
  CLI::Option* truth =
      stereo.add_option("--truth", flags->truth, "Print the share of bad pixels against this");
  stereo
      .add_option("--truth-scale", flags->truth_scale,
                  "Its value for 1 pixel; 256 if 16-bit, otherwise 1")
      ->needs(truth);
  stereo.add_option("--truth-mask", flags->truth_mask, "Count only where this is brightest")
      ->needs(truth);
  stereo.add_flag("--recommended", flags->recommended,
                  "Take disparities, iterations, levels and planes from the size, as OpenCV does");
  flags->options.add_to(stereo, csbp_flags());
  stereo.footer("--disparities is required without --recommended.");
  add_depth_flags(stereo, *flags);
  flags->device.add_to(stereo);
  stereo.callback([flags] { run_stereo(*flags); });
}

}  // namespace haliflow::command
