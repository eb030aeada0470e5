#pragma once

#include <functional>
#include <string>
#include <vector>

#include "haliflow/array_ops.h"
#include "haliflow/warper.h"

namespace haliflow::bench {

/// The images of one call.
struct Arrays {
  std::vector<ImageView> in;
  std::vector<MutableImageView> out;

  double bytes() const;
};

struct ArrayKind {
  SampleType type;
  Channels channels = Channels::grey;
  /// A side of 0 is the case's, times `scale`.
  int width = 0;
  int height = 0;
  double scale = 1;
  /// Its values are whole numbers from 0 to this.
  int largest = 100;
};

/// All that works on arrays without options of its own, on one stream.
struct Operators : ArrayOps {
  Operators(const Device& device, const Stream& on)
      : ArrayOps(device, on), warper(device), stream(on) {}

  Warper warper;
  Stream stream;
};

struct ArrayCall {
  /// Without its types, which OpenCV's counterpart goes by.
  std::string operation;
  std::vector<ArrayKind> in;
  std::vector<ArrayKind> out;
  std::function<void(Operators&, const Arrays&)> run;
  /// Whether it reads its output too.
  bool accumulates = false;
  /// How far two devices may differ, as a share of the largest result.
  double tolerance = 1e-12;
};

/// Every kind of operation, for each type that it takes.
std::vector<ArrayCall> standard_array_calls();
/// Those, their close relatives, and the Warper's.
std::vector<ArrayCall> all_array_calls();

}  // namespace haliflow::bench
