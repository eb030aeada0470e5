#include "schedules/stereo/fill.h"
#include "generators/stereo/formats.h"
#include "generators/vocabulary.h"
#include "schedules/kernel.h"

namespace haliflow::stereo {

/// Gives each pixel that failed the lesser label of the nearest good ones to its left and right:
/// what one camera cannot see is usually background. Words of 32 pixels spare it a long scan.
class Fill : public Kernel<Fill> {
 public:
  Input<Buffer<int32_t, 3>> labels{"labels"};
  Input<Buffer<int32_t, 3>> failures{"failures"};
  Input<int> width{"width"};
  Output<Buffer<int32_t, 3>> filled{"filled"};

  void generate() {
    Func good("good");
    good(x, y) = sum_of(kWordBits, [&](int bit) {
      const Expr column = x * kWordBits + bit;
      return select(column < width && overread(failures, column, y, 0) == 0,
                    Expr(uint32_t{1} << bit), Expr(uint32_t{0}));
    });
    const auto last_in = [](const Expr& bits, const Expr& word, const Expr& otherwise) {
      const Expr place = kWordBits - 1 - Halide::cast<int>(count_leading_zeros(bits));
      return select(bits != 0, word * kWordBits + place, otherwise);
    };
    const auto first_in = [](const Expr& bits, const Expr& word, const Expr& otherwise) {
      const Expr place = Halide::cast<int>(count_trailing_zeros(bits));
      return select(bits != 0, word * kWordBits + place, otherwise);
    };

    // The nearest good columns before and after each word.
    const Expr words = (filled.width() + kWordBits - 1) / kWordBits;
    const RDom other(0, words, "other");
    Func beyond("beyond");
    beyond(x, y) = {-1, width};
    const Tuple so_far = beyond(x, y);
    beyond(x, y) = {
        select(other < x, last_in(good(other, y), other, so_far[0]), so_far[0]),
        select(other > x, min(first_in(good(other, y), other, width), so_far[1]), so_far[1])};
    Func nearest("nearest");
    nearest(x, y) = beyond(x, y);

    const Expr word = x / kWordBits;
    const Expr bit = cast<uint32_t>(x % kWordBits);
    const Expr all = Halide::UInt(32).max();
    const Expr before =
        last_in(good(word, y) & (all >> (kWordBits - 1 - bit)), word, nearest(word, y)[0]);
    const Expr after = first_in(good(word, y) & (all << bit), word, nearest(word, y)[1]);
    // A side without a good pixel repeats the other side, and a row without one stays as it is.
    const auto label = [&](const Expr& first_choice, const Expr& second_choice) {
      const auto exists = [&](const Expr& column) { return column >= 0 && column < width; };
      const Expr column =
          select(exists(first_choice), first_choice, exists(second_choice), second_choice, x);
      return overread(labels, column, y, 0);
    };
    filled(x, y, c) = min(label(before, after), label(after, before));

    are_planes({filled, labels, failures});
    apply_schedule(RowFilling{good, beyond, nearest, filled});
  }
};

}  // namespace haliflow::stereo

HALIDE_REGISTER_GENERATOR(haliflow::stereo::Fill, kernel)
