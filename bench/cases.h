// What is measured, as plain data.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "bench/array_calls.h"
#include "bench/inputs.h"
#include "haliflow/haliflow.h"

namespace haliflow::bench {

struct Shape {
  int width = 0;
  int height = 0;
  /// Every image is a crop that starts at the second column, in rows with gaps.
  bool is_unaligned = false;

  /// From such as "640x480" and "640x480_unaligned". Throws InvalidArgument.
  static Shape named(const std::string& name);
  std::string name() const;
  std::int64_t pixels() const { return std::int64_t{width} * height; }
  bool operator==(const Shape&) const = default;
};

using Work = std::variant<FlowOptions, CsbpOptions, BtvL1Options, ArrayCall>;

/// OpenCV's time for a case, and the speed-ups to reach (0: none is set).
struct Target {
  std::string peer;
  double milliseconds = 0;
  double required = 0;
  double goal = 0;
};

/// Against ground truth.
struct Scoring {
  std::string metric;
  std::function<double(const ImageView& result)> score;
  /// OpenCV's scores for this sample, by method.
  std::map<std::string, double> recorded = {};
};

struct Case {
  /// Such as "tvl1_fast" or "add_u8".
  std::string method;
  std::string input;
  /// A solver and the preset that its options start from, or an array operation and nothing.
  std::string solver;
  std::string preset;
  Work work;
  /// Of the result. Super-resolution rounds it up to a multiple of its scale.
  Shape shape;
  /// A solver's pair or clip, on the host.
  std::function<std::vector<Image>(Inputs&)> images = {};
  /// Whether its time is that of a call among many in flight, not that of one alone.
  bool is_queued = false;
  /// Whether OpenCV has a counterpart with these options.
  bool has_peer = false;
  /// The row of the baseline to compare with, if the case has none of its own.
  std::string stand_in = {};
  /// A time on the baseline's GPU and images that comes before that.
  std::optional<Target> recorded = std::nullopt;
  /// A sweep's cases get less time, have only their last rows checked, and download nothing.
  bool is_swept = false;
  /// Whether the work for each pixel is the same at every size from a megapixel up.
  bool is_fixed_work = false;
  std::optional<Scoring> scoring = std::nullopt;

  std::string name() const { return method + "/" + input; }
  bool is_array() const { return std::holds_alternative<ArrayCall>(work); }
};

struct Preset {
  /// As in "tvl1" and "fast".
  std::string solver;
  std::string name;
  Work options;

  /// Preset opencv goes by the solver's name alone.
  std::string method() const { return name == "opencv" ? solver : solver + "_" + name; }
};

/// Every solver with each of its presets.
std::vector<Preset> presets();
Case preset_case(const Preset& preset, const std::string& input, const Shape& shape);
Case array_case(const ArrayCall& call, const std::string& input, const Shape& shape);

/// Those of the recorded baseline, and their like.
std::vector<Case> standard_cases();
/// OpenCV's CUDA SGM on a standard stereo input, where its time was recorded.
std::optional<Target> recorded_sgm(const std::string& input);

/// On the samples in `data`, or generated ones if that is empty. `recorded`, which may be empty, is
/// the folder of OpenCV's scores.
std::vector<Case> accuracy_cases(const std::filesystem::path& data,
                                 const std::filesystem::path& recorded);

/// From 64x64 to 8K, with odd and unaligned ones.
std::vector<std::string> usual_sizes();
std::vector<Case> preset_sweep(const std::vector<Shape>& shapes);
std::vector<Case> fixed_work_sweep(const std::vector<Shape>& shapes);
std::vector<Case> array_sweep(const std::vector<Shape>& shapes);

}  // namespace haliflow::bench
