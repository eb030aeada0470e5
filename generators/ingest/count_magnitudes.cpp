#include "schedules/ingest/count_magnitudes.h"
#include "generators/ingest/magnitude_bins.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"

namespace haliflow {

/// Adds an image to a histogram of the smallest power of two that holds each pixel.
class CountMagnitudes : public Kernel<CountMagnitudes> {
 public:
  /// Red, green and blue, which for a grey image are 0 apart.
  Input<Buffer<void, 3>> image{"image"};
  Output<Buffer<int32_t, 1>> counts{"counts"};

  void generate() {
    const RDom pixel(0, image.width(), "pixel");
    const auto magnitude = [&](int channel) {
      const Expr bits = magnitude_bits(cast<float>(image(pixel, y, channel)));
      return select(bits < kInfinityBits, bits, 0);
    };
    constexpr int kExponentStep = 1 << 23;
    const Expr largest = max(magnitude(0), magnitude(1), magnitude(2));
    const Expr exponent_rounded_up =
        cast<int32_t>((cast<uint32_t>(largest) + (kExponentStep - 1)) / kExponentStep);

    Func row_counts("row_counts");
    row_counts(c, y) = 0;
    row_counts(unsafe_promise_clamped(exponent_rounded_up, 0, kMagnitudeBins - 1), y) += 1;

    const RDom entry(0, kMagnitudeBins, 0, image.height(), "entry");
    counts(c) = Halide::undef<int32_t>();
    counts(entry.x) += row_counts(entry.x, entry.y);

    is_strided(image);
    counts.dim(0).set_bounds(0, kMagnitudeBins);
    apply_schedule(MagnitudeCounts{row_counts, counts, pixel, entry});
  }
};

}  // namespace haliflow

HALIDE_REGISTER_GENERATOR(haliflow::CountMagnitudes, kernel)
