#include "bench/cases.h"

#include <sstream>

#include "src/rules.h"

namespace haliflow::bench {

Shape Shape::named(const std::string& name) {
  Shape shape{.is_unaligned = name.ends_with("_unaligned")};
  char by = 0;
  std::istringstream(name) >> shape.width >> by >> shape.height;
  require(shape.name() == name, "a size", name, "must be like 640x480 or 640x480_unaligned");
  check_size(shape.width, shape.height, "a size");
  return shape;
}

std::string Shape::name() const {
  return std::to_string(width) + "x" + std::to_string(height) + (is_unaligned ? "_unaligned" : "");
}

std::vector<Preset> presets() {
  std::vector<Preset> all;
  const auto add = [&](const char* solver, const auto& options_of) {
    for (const char* name : {"opencv", "default", "fast"}) {
      all.push_back({solver, name, options_of(name)});
    }
  };
  add("tvl1", TvL1Options::preset);
  add("farneback", FarnebackOptions::preset);
  add("brox", BroxOptions::preset);
  add("csbp", CsbpOptions::preset);
  add("btvl1", BtvL1Options::preset);
  return all;
}

Case preset_case(const Preset& preset, const std::string& input, const Shape& shape) {
  // OpenCV's best matcher is the peer of ours.
  return {.method = preset.method(),
          .input = input,
          .solver = preset.solver,
          .preset = preset.name,
          .work = preset.options,
          .shape = shape,
          .has_peer = preset.name == "opencv" || preset.method() == "csbp_default"};
}

Case array_case(const ArrayCall& call, const std::string& input, const Shape& shape) {
  const ArrayKind& kind = call.operation == "merge" ? call.out[0] : call.in[0];
  const int channels = channel_count(kind.channels);
  return {.method = call.operation + "_" + std::string(to_string(kind.type)) +
                    (channels > 1 ? "c" + std::to_string(channels) : ""),
          .input = input,
          .solver = call.operation,
          .preset = "",
          .work = call,
          .shape = shape,
          .is_queued = true,
          .has_peer = true};
}

}  // namespace haliflow::bench
