#pragma once

#include <cmath>
#include <limits>
#include <optional>
#include <string_view>

#include "haliflow/image.h"

namespace haliflow::io {

class StagedFile;

inline constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();

struct FlowVector {
  float u;
  float v;

  /// Unknown is NaN in memory, and above 1e9 in Middlebury's files.
  bool known() const { return std::abs(u) <= 1e9F && std::abs(v) <= 1e9F; }
};

/// The caller's flow, checked and readable on the host wherever it lives.
class FlowField {
 public:
  /// Throws InvalidArgument, calling the view `name`, unless it has the format of flow.
  FlowField(const ImageView& flow, std::string_view name);

  int width() const { return view_.width(); }
  int height() const { return view_.height(); }
  FlowVector at(int x, int y) const { return {view_.at<float>(x, y, 0), view_.at<float>(x, y, 1)}; }

 private:
  std::optional<Image> downloaded_;
  ImageView view_;
};

/// Sets both components of each unknown vector to NaN.
Image with_unknown_as_nan(const Image& flow);

/// Writes rows of (u, v) floats, with `unknown` for both components of an unknown vector.
void write_vectors(StagedFile& file, const FlowField& flow, float unknown);

}  // namespace haliflow::io
