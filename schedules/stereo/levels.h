// Schedules for the kernels that read or write a level of belief propagation.
#pragma once

#include "generators/stereo/board.h"
#include "schedules/schedule.h"

namespace haliflow::stereo {

/// A reduction over a pixel's runs of slots.
struct SlotFold {
  Func result = {};
  Halide::RVar run = {};
  /// From Board::slots.
  Func slots = {};
};

/// Writes fields of a level.
struct LevelWriter {
  Func output;
  int fields = 0;
  Halide::ImageParam source;
  SlotFold fold = {};
  /// Over (s, x, y, g), for the run that is written.
  Func targets = {};
};

/// Writes planes: one from the fold, or if there is none one for each slot.
struct LevelReader {
  Func output;
  Halide::ImageParam source;
  SlotFold fold;
};

void schedule_gpu(LevelWriter& stages, Schedule& schedule);
void schedule_cpu(LevelWriter& stages, Schedule& schedule);
void schedule_gpu(LevelReader& stages, Schedule& schedule);
void schedule_cpu(LevelReader& stages, Schedule& schedule);

}  // namespace haliflow::stereo
