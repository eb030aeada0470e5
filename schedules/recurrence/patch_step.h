#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

#include "generators/recurrence.h"
#include "schedules/ir.h"
#include "schedules/recurrence/tile.h"

namespace haliflow {

/// Lowers one step of a recurrence for one GPU thread. The values of its patch live in registers;
/// those that the step reads from another thread's patch pass through shared memory.
class PatchStep {
 public:
  /// The allocations that the statements use: floats, sized by `registers` and `shared_floats`.
  static constexpr const char* kRegisters = "patch_values";
  static constexpr const char* kShared = "patch_edges";

  /// One element of one Func, at a pixel counted from the patch's corner.
  struct Cell {
    std::string func;
    int element = 0;
    int channel = 0;
    int column = 0;
    int row = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 in the generated comparison
    auto operator<=>(const Cell&) const = default;
  };

  /// `recurrence.initial` stands for the state before the step.
  PatchStep(const Recurrence& recurrence, Tile tile, ThreadPlace place);

  /// The index in kRegisters of a value of the state or the constants.
  int slot(const Cell& cell);
  /// Needed once, before the first step.
  ir::Stmt trade_constants() const { return trade_constants_; }
  /// Computes the stages, and trades edges with the neighbours.
  ir::Stmt compute_stages() const { return compute_stages_; }
  /// The change of the patch's pixels inside the image. Valid until `advance`.
  Expr change() const { return change_; }
  /// Replaces the state with the next one.
  ir::Stmt advance() const { return advance_; }

  int registers() const { return static_cast<int>(slots_.size()); }
  int shared_floats() const { return shared_floats_; }

 private:
  class CallLowering;

  std::vector<Cell> own_cells(const Func& func) const;
  Expr read(const Cell& cell);
  Expr evaluate(const Func& func, const Cell& cell);
  ir::Stmt compute(const Func& func);
  ir::Stmt trade_edges(const Func& func);

  Tile tile_;
  ThreadPlace place_;
  int channels_;
  /// The Funcs that have registers. All others are inlined.
  std::vector<std::string> held_;
  std::map<Cell, int> slots_;
  int shared_floats_ = 0;
  ir::Stmt trade_constants_;
  ir::Stmt compute_stages_;
  Expr change_;
  ir::Stmt advance_;
};

}  // namespace haliflow
