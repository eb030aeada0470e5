#pragma once

#include <functional>
#include <string>
#include <vector>

#include "haliflow/array_ops.h"

namespace haliflow::bench {

/// The images of one call.
struct Arrays {
  std::vector<ImageView> in;
  std::vector<MutableImageView> out;
};

struct ArrayKind {
  SampleType type;
  Channels channels = Channels::grey;
  /// Not 0 for a row of this many numbers, in place of an image.
  int numbers = 0;
  /// Its sides over the case's.
  double scale = 1;
};

struct ArrayCall {
  /// Without its types, which OpenCV's counterpart goes by.
  std::string operation;
  std::vector<ArrayKind> in;
  std::vector<ArrayKind> out;
  std::function<void(ArrayOps&, const Arrays&)> run;
  /// Whether it reads its output too.
  bool accumulates = false;
};

/// Every operation, for each type that it takes.
std::vector<ArrayCall> array_calls();

}  // namespace haliflow::bench
