#pragma once

#include <vector>

#include "haliflow/farneback.h"
#include "runtime/workspace.h"
#include "src/filter.h"
#include "src/flow/method.h"

namespace haliflow {

/// The polynomial expansions of a pair of images, at falling sizes.
class ExpansionPyramid {
 public:
  ExpansionPyramid(const Device& device, const FarnebackOptions& options);

  void lay_out(runtime::Layout& layout, runtime::Size size);
  /// The memory that is free again once `build` is done, the images included.
  void lay_out_scratch(runtime::Layout& layout, runtime::Size size);
  const runtime::Planes& images() const { return images_; }
  void build(runtime::Queue& queue, Slots slots) const;

  int levels() const { return static_cast<int>(expansions_.size()); }
  /// Level 0 has the full size.
  runtime::Size size(int level) const { return expansions_[level].size; }
  /// In the layout that the queue's kernels use.
  runtime::Array expansion(const runtime::Queue& queue, int level, int slot) const;

 private:
  runtime::Planes make_level(runtime::Queue& queue, int level, const runtime::Planes& source,
                             Slots slots) const;

  FarnebackOptions options_;
  Weights gaussian_;
  Filter gaussian_filter_;
  /// For each level that the largest image could have.
  std::vector<Filter> blurs_;
  runtime::Planes images_;
  runtime::Planes half_blurred_;
  runtime::Planes blurred_;
  std::vector<runtime::Planes> expansions_;
};

}  // namespace haliflow
