#pragma once

#include <array>

#include "haliflow/csbp.h"
#include "runtime/workspace.h"
#include "src/stereo/features.h"
#include "src/stereo/level.h"

namespace haliflow::stereo {

/// Column x of `own` at label d matches column x + shift - d of `other`.
struct View {
  IntPlanes own;
  IntPlanes other;
  int shift = 0;
};

/// Constant-space belief propagation, from features to labels.
class Propagation {
 public:
  Propagation(runtime::Queue& queue, const CsbpOptions& options);

  /// Throws InvalidArgument if a level has more values than kernels can index.
  void lay_out(runtime::Layout& layout, runtime::Size size);
  /// Call it next. This memory is free again once the last level has started.
  void lay_out_scratch(runtime::Layout& layout);

  int level_count() const { return level_count_; }
  /// Level 0 has the full size. Levels two apart share their memory.
  const Level& level(int index) const { return levels_[index]; }

  /// Takes the stages below, from the coarsest level to level `last`.
  void solve(const View& view, int last, const IntPlanes& labels) const;

  /// Chooses a level's candidates, from all labels or from those of the level above.
  void start(const View& view, int index) const;
  void sweep(int index, int sweeps_done) const;
  /// The labels count in steps of kStepsPerPixel.
  void decide(int index, const IntPlanes& labels) const;

 private:
  /// What `start` keeps for a run of a level's rows.
  struct Band {
    IntPlanes costs;
    IntPlanes keys;
    int first_row = 0;
  };

  bool is_coarsest(int index) const { return index == level_count_ - 1; }
  int candidates(int index) const;
  Band band_of(int index, int first_row, int rows) const;
  int rows_per_band(int index) const;
  IntPlanes bequests_to(int index) const;
  void match_blocks(const View& view, int index, const Band& band) const;
  void rank(int index, const Band& band) const;
  void inherit(int index, const Band& band) const;

  runtime::Queue& queue_;
  CsbpOptions options_;
  /// In the units of the messages.
  float single_jump_ = 0;
  float max_jump_ = 0;
  float cost_scale_ = 0;
  int level_count_ = 0;
  std::array<Level, 8> levels_;
  std::int32_t* bequests_ = nullptr;
  std::int32_t* bands_ = nullptr;
};

}  // namespace haliflow::stereo
