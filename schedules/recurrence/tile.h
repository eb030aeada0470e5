#pragma once

#include <Halide.h>

namespace haliflow {

/// One axis of a GPU tile. Each thread owns a patch of pixels; the threads near the tile's edge
/// form a halo, whose values go stale a little further with each step and are not stored.
struct TileAxis {
  int patch = 0;
  int halo_threads = 0;
  Halide::Expr threads;
  Halide::Expr image_size;

  Halide::Expr inner_threads() const { return threads - 2 * halo_threads; }
  Halide::Expr blocks() const { return (image_size - 1) / (inner_threads() * patch) + 1; }
  Halide::Expr first_pixel(const Halide::Expr& block, const Halide::Expr& thread) const {
    return (block * inner_threads() + thread - halo_threads) * patch;
  }
  /// Whether this thread's patch is part of the result.
  Halide::Expr is_stored(const Halide::Expr& block, const Halide::Expr& thread) const {
    return thread >= halo_threads && thread < threads - halo_threads &&
           first_pixel(block, thread) < image_size;
  }
};

struct Tile {
  TileAxis across;
  TileAxis down;
  int max_threads = 0;

  int patch_pixels() const { return across.patch * down.patch; }
};

/// A thread's place, inside the lowered kernel.
struct ThreadPlace {
  /// Within the block, row by row.
  Halide::Expr index;
  Halide::Expr first_x;
  Halide::Expr first_y;
};

}  // namespace haliflow
