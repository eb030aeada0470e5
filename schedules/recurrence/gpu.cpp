// On the GPU a block keeps a tile in registers through all the steps. Halide's directives load and
// store it; they cannot keep registers alive across a barrier, so a pass puts the steps in between.

#include "schedules/gpu_loads.h"
#include "schedules/ir.h"
#include "schedules/recurrence/recurrence.h"
#include "schedules/recurrence/resident_loop.h"
#include "schedules/recurrence/tile.h"

namespace haliflow {
namespace {

using Halide::MemoryType;

/// Defined in runtime/halide_hooks.cpp: the threads along one axis that suit the image and the GPU.
constexpr const char* kTileThreads = "haliflow_tile_threads";

Tile make_tile(const Recurrence& recurrence, Schedule& schedule) {
  const int steps = schedule.tuned_with_solver("fused_steps", recurrence.steps_at_once);
  const auto axis = [&](int patch, const Expr& image_size) {
    return TileAxis{patch, (steps * recurrence.reach + patch - 1) / patch, {}, image_size};
  };
  Tile tile{axis(schedule.tuned("patch_width", {1, 2, 4}), recurrence.width),
            axis(schedule.tuned("patch_height", {1, 2, 4}), recurrence.height),
            schedule.tuned("max_threads", {256, 384, 512, 768, 1024})};
  _halide_user_assert(tile.down.patch <= runtime::kSpareRows + 1 &&
                      runtime::kRowAlignment % tile.across.patch == 0)
      << "A patch that begins in the image must end in its padding\n";
  check_registers_fit(tile.max_threads, schedule);
  _halide_user_assert((2 * tile.across.halo_threads + 1) * (2 * tile.down.halo_threads + 1) <=
                      tile.max_threads)
      << "The largest block would be all halo\n";
  const auto threads = [&](int along) {
    return ir::Call::make(
        Halide::Int(32), kTileThreads,
        {along, tile.max_threads, recurrence.width, tile.across.patch, tile.across.halo_threads,
         recurrence.height, tile.down.patch, tile.down.halo_threads},
        ir::Call::PureExtern);
  };
  tile.across.threads = threads(0);
  tile.down.threads = threads(1);
  return tile;
}

/// Asks for the tile's shape once, on the host, and not wherever it is used.
class HoistTileShape : public ir::IRMutator {
 public:
  ir::Stmt operator()(const ir::Stmt& pipeline) {
    ir::Stmt result = mutate(pipeline);
    for (const auto& [name, call] : calls_) {
      result = ir::LetStmt::make(name, call, result);
    }
    return result;
  }

 private:
  using IRMutator::visit;

  Expr visit(const ir::Call* call) override {
    if (call->name != kTileThreads) {
      return IRMutator::visit(call);
    }
    const std::string name = ir::is_const_zero(call->args[0]) ? "threads_across" : "threads_down";
    std::vector<Expr> arguments = call->args;
    arguments.insert(arguments.begin(), ir::Variable::make(Halide::Handle(), "__user_context"));
    calls_[name] = ir::Call::make(call->type, call->name, arguments, ir::Call::Extern);
    return ir::int_variable(name);
  }

  std::map<std::string, Expr> calls_;
};

}  // namespace

void schedule_gpu(Recurrence& recurrence, Schedule& schedule) {
  const Tile tile = make_tile(recurrence, schedule);
  const PatchFields fields(recurrence);
  const Var column("column");
  const Var row("row");
  const Var field("field");
  const Var thread_x("thread_x");
  const Var thread_y("thread_y");
  const Var block_x("block_x");
  const Var block_y("block_y");

  const Expr at_x = tile.across.first_pixel(block_x, thread_x) + column;
  const Expr at_y = tile.down.first_pixel(block_y, thread_y) + row;
  std::vector<Expr> values;
  for (int k = 0; k < fields.first_constant; ++k) {
    values.push_back(
        elements(recurrence.initial(at_x, at_y, k % fields.channels))[k / fields.channels]);
  }
  const Tuple constants = recurrence.constants(at_x, at_y);
  values.insert(values.end(), constants.as_vector().begin(), constants.as_vector().end());
  values.push_back(cast<float>(recurrence.steps));
  Func patch("patch");
  patch(column, row, field, thread_x, thread_y, block_x, block_y) = mux(field, values);

  const RDom place({{0, tile.across.patch},
                    {0, fields.channels},
                    {0, tile.down.patch},
                    {0, tile.across.threads},
                    {0, tile.down.threads},
                    {0, tile.across.blocks()},
                    {0, tile.down.blocks()}},
                   "place");
  enum { kColumn, kChannel, kRow, kThreadX, kThreadY, kBlockX, kBlockY };
  const Expr left = tile.across.first_pixel(place[kBlockX], place[kThreadX]);
  const Expr top = tile.down.first_pixel(place[kBlockY], place[kThreadY]);
  std::vector<Expr> state;
  for (int first = 0; first < fields.first_constant; first += fields.channels) {
    state.emplace_back(patch(place[kColumn], place[kRow], first + place[kChannel], place[kThreadX],
                             place[kThreadY], place[kBlockX], place[kBlockY]));
  }
  Func result = recurrence.result;
  declare_outputs(recurrence);
  // The pass stores only the patches that begin inside the image, and those end in its padding.
  result(unsafe_promise_clamped(left + place[kColumn], 0, recurrence.width - 1),
         unsafe_promise_clamped(top + place[kRow], 0, recurrence.height - 1), place[kChannel]) =
      Tuple(state);

  // Their pure definitions do nothing, but left on the host they would demand host pointers.
  result.gpu_single_thread();
  if (recurrence.measure.defined()) {
    recurrence.residual.gpu_single_thread();
  }
  result.update()
      .allow_race_conditions()
      .gpu_blocks(place[kBlockX], place[kBlockY])
      .gpu_threads(place[kThreadX], place[kThreadY])
      .vectorize(place[kColumn])
      .unroll(place[kChannel])
      .unroll(place[kRow])
      .never_partition_all();
  patch.compute_at(result, place[kThreadX])
      .store_in(MemoryType::Register)
      .bound(column, 0, tile.across.patch)
      .bound(row, 0, tile.down.patch)
      .bound(field, 0, fields.steps + 1)
      .vectorize(column)
      .unroll(row)
      .unroll(field);

  schedule.add_pass([recurrence, tile, name = patch.name()](const ir::Stmt& pipeline) {
    return HoistTileShape()(run_steps_in_place(pipeline, name, recurrence, tile));
  });
  issue_loads_first(patch, recurrence.width < 0, schedule);
}

}  // namespace haliflow
