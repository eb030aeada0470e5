// Every size shows one small scene, repeated. So each pixel has the same content and motion at
// every size, and an 8K input takes no longer to make than to copy.

#include <algorithm>
#include <cmath>

#include "bench/cases.h"

namespace haliflow::bench {
namespace {

/// Fixed work has the pyramid that fits a result with this side, the shortest of the usual
/// megapixel sizes.
constexpr int kMegapixelSide = 1024;

Image tiled(const Image& tile, int width, int height) {
  Image image({width, height, tile.type(), tile.channels()});
  for (int y = 0; y < height; y += tile.height()) {
    for (int x = 0; x < width; x += tile.width()) {
      const int columns = std::min(tile.width(), width - x);
      const int rows = std::min(tile.height(), height - y);
      copy(tile.crop(0, 0, columns, rows), image.crop(x, y, columns, rows));
    }
  }
  return image;
}

std::vector<Image> tiled_images(const Work& work, const Shape& shape, Inputs& inputs) {
  constexpr int kDisparities = 24;
  const auto* superres = std::get_if<BtvL1Options>(&work);
  const int scale = superres != nullptr ? superres->scale : 1;
  std::vector<Image> images = superres != nullptr ? inputs.clip({"tile", "", 128, 128})
                              : std::holds_alternative<CsbpOptions>(work)
                                  ? inputs.views({"stereo tile", "", 256, 256}, kDisparities)
                                  : inputs.frames({"flow tile", "", 256, 256});
  for (Image& image : images) {
    image = tiled(image, (shape.width + scale - 1) / scale, (shape.height + scale - 1) / scale);
  }
  return images;
}

/// The levels, at most `most` unless that is 0, that no method leaves out for being too small.
int levels_for(int side, double step, int most) {
  constexpr int kShortestSide = 32;
  int levels = 1;
  while (side * std::pow(step, levels) >= kShortestSide && levels != most) {
    ++levels;
  }
  return levels;
}

void fix_work(TvL1Options& options, int side) {
  options.levels = levels_for(side, options.scale_step, options.levels);
  if (options.epsilon > 0) {
    options.epsilon = 0;
    options.iterations = 48;
  }
}

void fix_work(FarnebackOptions& options, int side) {
  options.reduced_levels = levels_for(side, options.scale_step, options.reduced_levels + 1) - 1;
}

void fix_work(BroxOptions& options, int side) {
  options.levels = levels_for(side, options.scale_step, options.levels);
}

void fix_work(FlowOptions& options, int side) {
  std::visit([&](auto& method) { fix_work(method, side); }, options);
}

}  // namespace

std::vector<std::string> usual_sizes() {
  std::vector<std::string> sizes = {"64x64", "65x65", "340x256", "640x480"};
  for (const Shape round :
       {Shape{kMegapixelSide, kMegapixelSide}, {1920, 1080}, {3840, 2160}, {7680, 4320}}) {
    for (const Shape shape :
         {round, {round.width + 1, round.height + 1}, {round.width, round.height, true}}) {
      sizes.push_back(shape.name());
    }
  }
  return sizes;
}

std::vector<Case> preset_sweep(const std::vector<Shape>& shapes) {
  std::vector<Case> cases;
  for (const Preset& preset : presets()) {
    for (const Shape& shape : shapes) {
      Case& added = cases.emplace_back(preset_case(preset, shape.name(), shape));
      added.images = [=](Inputs& inputs) { return tiled_images(preset.options, shape, inputs); };
      added.is_swept = true;
    }
  }
  return cases;
}

std::vector<Case> fixed_work_sweep(const std::vector<Shape>& shapes) {
  std::vector<Case> cases = preset_sweep(shapes);
  // Stereo needs nothing: it tries 128 disparities, which bound its levels before the size does.
  for (Case& fixed : cases) {
    if (auto* flow = std::get_if<FlowOptions>(&fixed.work)) {
      fix_work(*flow, kMegapixelSide);
    } else if (auto* superres = std::get_if<BtvL1Options>(&fixed.work)) {
      fix_work(superres->flow, kMegapixelSide / superres->scale);
    }
    fixed.method += "_fixed";
    fixed.is_fixed_work = true;
    fixed.has_peer = false;
  }
  return cases;
}

std::vector<Case> array_sweep(const std::vector<Shape>& shapes) {
  std::vector<Case> cases;
  for (const ArrayCall& call : all_array_calls()) {
    for (const Shape& shape : shapes) {
      cases.emplace_back(array_case(call, shape.name(), shape)).is_swept = true;
    }
  }
  return cases;
}

}  // namespace haliflow::bench
