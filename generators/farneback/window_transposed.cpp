#include "schedules/farneback/window_transposed.h"
#include "generators/taps.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"

namespace haliflow {

/// Filters down the columns, with the edge repeated, and transposes. Twice makes a square window.
class WindowTransposed : public Kernel<WindowTransposed> {
 public:
  /// Equal weights, for which the cost hardly grows with the radius.
  GeneratorParam<bool> box{"box", true};

  Input<Buffer<float, 3>> source{"source"};
  Input<Buffer<float, 1>> taps{"taps"};
  Input<int> radius{"radius"};
  Output<Buffer<float, 3>> filtered{"filtered"};

  void generate() {
    // Here y counts runs of kRun rows, and this reads from the top of a run's first window.
    const auto sample = [&](const Expr& row) {
      return overread(source, x, y * kRun - radius + row, c);
    };
    const Expr length = 2 * radius + 1;
    Func blocks;
    Func sums("sums");
    std::vector<Expr> run(kRun);
    if (box) {
      blocks = Func("blocks");
      blocks(x, y, c) = sum_of(kRun, sample);
      const RDom block(0, length / kRun, "block");
      sums(x, y, c) = sum_of(
          kRun - 1, [&](int i) { return select(i < length % kRun, sample(length - 1 - i), 0.0F); });
      sums(x, y, c) += blocks(x, y + block, c);
      // The sum runs on for only a few rows, so that its rounding cannot build up.
      Expr sum = sums(x, y, c);
      for (int i = 0; i < kRun; ++i) {
        run[i] = sum * taps(kTapPadding);
        sum += sample(length + i) - sample(i);
      }
    } else {
      const RDom row(0, length + kRun - 1, "row");
      sums(x, y, c) = Tuple(std::vector<Expr>(kRun, 0.0F));
      for (int i = 0; i < kRun; ++i) {
        run[i] = taps(kTapPadding + row - i) * sample(row);
      }
      sums(x, y, c) += Tuple(run);
      run = Tuple(sums(x, y, c)).as_vector();
    }
    Func runs("runs");
    runs(x, y, c) = Tuple(run);
    filtered(x, y, c) = mux(x % kRun, Tuple(runs(y, x / kRun, c)));

    are_planes({source});
    are_planes({filtered});
    apply_schedule(TransposedWindow{blocks, sums, runs, filtered});
  }

 private:
  static constexpr int kRun = 8;
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::WindowTransposed, kernel)
