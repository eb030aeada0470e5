#include "runtime/cuda/tile_shape.h"

#include <cstdint>
#include <limits>
#include <utility>

#include "runtime/padding.h"
#include "runtime/planes.h"

namespace haliflow::runtime {
namespace {

constexpr int kWarp = 32;
/// A multiprocessor issues from four warps at once.
constexpr int kThreadsAbreast = 4 * kWarp;
/// Wider tiles only add halo, and would read too far past the end of a row.
constexpr int kWidestTile = kRowOverread / 4;

int blocks_along(const TileRequest::Axis& axis, int threads) {
  return divide_up(axis.image_size, (threads - 2 * axis.halo_threads) * axis.patch);
}

}  // namespace

std::array<int, 2> best_tile_threads(const TileRequest& request, int multiprocessors) {
  std::array<int, 2> best{};
  std::pair<double, std::int64_t> least{std::numeric_limits<double>::infinity(), 0};
  for (int across = 2 * request.across.halo_threads + 1;
       across * request.across.patch <= kWidestTile; ++across) {
    for (int down = 2 * request.down.halo_threads + 1; across * down <= request.max_threads;
         ++down) {
      const int threads = across * down;
      const int blocks = blocks_along(request.across, across) * blocks_along(request.down, down);
      // A block's loads, barriers and stores take about as long as one more round of warps.
      const double time =
          divide_up(blocks, multiprocessors) * (divide_up(threads, kThreadsAbreast) + 1.0);
      // Between equals, less work leaves more of the GPU to other streams.
      const std::pair cost{time, std::int64_t{blocks} * divide_up(threads, kWarp)};
      if (cost < least) {
        least = cost;
        best = {across, down};
      }
    }
  }
  return best;
}

}  // namespace haliflow::runtime
