// The two launches of a reduction: blocks to partial results, and those to a few numbers.
#pragma once

#include <array>

#include "src/array/launcher.h"

namespace haliflow::array {

struct FoldCall {
  const runtime::Kernel<FoldFunction>& kernel;
  ImageView first;
  ImageView second;
  bool finds_extremes = false;
  /// 1 pools them.
  int channels = 1;
  Parameters parameters = {};
};

/// Writes the row of doubles `out`. See generators/array/finish.cpp for the flags.
void fold_whole(Launcher& launcher, const FoldCall& call, int finishing_flags,
                const MutableImageView& out);

/// Returns a column of doubles: each row's sums, or least values, or else its negated greatest.
ImageView fold_rows(Launcher& launcher, const FoldCall& call, bool takes_greatest);

/// Throws InvalidArgument unless `out` is a row of `count` doubles.
void check_numbers(const Launcher& launcher, const ImageView& out, int count);

/// Gives `enqueue` such a row to write, and waits for it. The rest are 0.
template <typename Enqueue>
std::array<double, 6> numbers_from(Launcher& launcher, int count, const Enqueue& enqueue) {
  std::array<double, 6> numbers = {};
  const MutableImageView on_host(numbers.data(), {count, 1, SampleType::f64});
  if (launcher.device().location().is_host()) {
    enqueue(on_host);
  } else {
    const MutableImageView on_device = launcher.mailbox().crop(0, 0, count, 1);
    enqueue(on_device);
    copy(on_device, on_host, launcher.stream());
  }
  return numbers;
}

}  // namespace haliflow::array
