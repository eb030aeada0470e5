#include "schedules/stereo/match_blocks.h"
#include "generators/stereo/features.h"
#include "generators/stereo/formats.h"
#include "schedules/kernel.h"

namespace haliflow::stereo {

/// The data costs of a band of a level's rows: plane c has the sum of the truncated distances over
/// each pixel's block, at the label of its parent's slot c. A block that crosses the right edge
/// moves inwards. At the bottom it repeats the last row, as floors change disparity by the row.
class MatchBlocks : public Kernel<MatchBlocks> {
 public:
  GeneratorParam<Feature> cost{"cost", Feature::colour, kFeatureNames};
  /// There is no parent, and plane c is for label c.
  GeneratorParam<bool> coarsest{"coarsest", false};
  /// The side of the tiles that make up a block. On finer levels, a smaller side is the block's.
  GeneratorParam<int> columns{"columns", 1, 1, 8};

  Input<Buffer<int32_t, 3>> own{"own"};
  Input<Buffer<int32_t, 3>> other{"other"};
  Input<int> width{"width"};
  Input<int> side{"side"};
  /// Column x of `own` at label d matches column x + shift - d of `other`.
  Input<int> shift{"shift"};
  /// Also the distance to a pixel outside the image.
  Input<int> max_distance{"max_distance"};
  Input<int> first_row{"first_row"};
  Input<Buffer<int32_t, 3>> bequests{"bequests"};
  Output<Buffer<int32_t, 3>> costs{"costs"};

  void generate() {
    // Up to `costs`, x and y count tiles.
    const Expr tiles = coarsest || columns == 8 ? clamp(side / columns, 1, kMostTiles) : 1;
    const Expr tile_bits = cast<uint32_t>(count_trailing_zeros(tiles));
    const Expr left = min((x >> tile_bits) * side, width - side) + (x & (tiles - 1)) * columns;
    const Expr bequest =
        overread(bequests, (x >> tile_bits) / 2, ((y >> tile_bits) + first_row) / 2,
                 min(c, bequests.channels() - 1));
    // Tiles far outside move closer, to where memory can be read. A run of labels moves as one,
    // so that it shares its loads.
    const auto within_reach = [&](const Expr& moved_by) {
      return clamp(left + shift - moved_by, -side, width + kDisparityRun);
    };
    Func match("match");
    match(x, y, c) = coarsest ? within_reach(c / kDisparityRun * kDisparityRun) - c % kDisparityRun
                              : within_reach(bequest & ((1 << kLabelBits) - 1));

    const Var across("across");
    const Var down("down");
    const Expr row = first_row * side + y * columns + down;
    Func pair("pair");
    pair(across, c, down, x, y) = {overread(own, left + across, row, 0),
                                   overread(other, match(x, y, c) + across, row, 0)};

    const RDom pixel(0, columns, 0, columns, "pixel");
    const Tuple features = pair(pixel.x, c, pixel.y, x, y);
    const Expr there = match(x, y, c) + pixel.x;
    const Expr penalty = select(cast<uint32_t>(there) < cast<uint32_t>(width), 0, max_distance);
    Func tile("tile");
    tile(x, y, c) = 0;
    tile(x, y, c) += min(add_distance(penalty, cost, features[0], features[1]), max_distance);

    const RDom part(0, tiles, 0, tiles, "part");
    Func block("block");
    block(x, y, c) = 0;
    block(x, y, c) += tile(x * tiles + part.x, y * tiles + part.y, c);
    costs(x, y, c) = is_const_one(tiles) ? tile(x, y, c) : block(x, y, c);

    are_planes({own, other});
    are_planes({bequests});
    are_planes({costs});
    apply_schedule(
        BlockMatching{match, pair, tile, pixel, block, part, costs, coarsest, columns, tiles});
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::MatchBlocks, kernel)
