#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/inputs.h"
#include "haliflow/device.h"

namespace haliflow::bench {

struct Setting {
  Device device;
  Inputs& inputs;
  /// Whether to time OpenCV's CPU version too, where it has one.
  bool runs_opencv = false;
};

struct Measurement {
  double milliseconds = 0;
  double workspace_bytes_per_pixel = 0;
  std::optional<double> opencv_milliseconds = std::nullopt;
  /// The bytes that it must read and write, over those that a plain copy moves in that time.
  double share_of_copy = 0;
};

/// OpenCV's time for a case, and the speed-ups to reach (0: none is set).
struct Target {
  double opencv_milliseconds = 0;
  double required = 0;
  double goal = 0;
};

struct Case {
  std::string name;
  /// Times the public API, with the images already on the device. Throws if any output is wrong.
  std::function<Measurement(const Setting&)> measure;
  /// The row of the baseline to compare with, if it is not the case's own.
  std::string stand_in = {};
  /// On the baseline's GPU and images, for a case that has no row there.
  std::optional<Target> recorded = std::nullopt;
};

void add_array_cases(std::vector<Case>& cases);
void add_flow_cases(std::vector<Case>& cases);
void add_stereo_cases(std::vector<Case>& cases);
void add_superres_cases(std::vector<Case>& cases);

}  // namespace haliflow::bench
