// The launch of a reduction.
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
  bool takes_root = false;
};

/// Writes the row of doubles `out`.
void fold_whole(Launcher& launcher, const FoldCall& call, const MutableImageView& out);

/// Returns a column of doubles: each row's sums, or its least or greatest values.
ImageView fold_rows(Launcher& launcher, const FoldCall& call, bool takes_greatest);

/// Throws InvalidArgument unless `out` is a row of `count` doubles.
void check_numbers(const Launcher& launcher, const MutableImageView& out, int count);

/// Gives `enqueue` such a row to write, and waits for it. The rest are 0.
template <typename Enqueue>
std::array<double, kExtremeValues> numbers_from(Launcher& launcher, int count,
                                                const Enqueue& enqueue) {
  std::array<double, kExtremeValues> numbers = {};
  const MutableImageView on_host(numbers.data(), {count, 1, SampleType::f64});
  if (launcher.location().is_host()) {
    enqueue(on_host);
  } else {
    const MutableImageView on_device = launcher.mailbox().crop(0, 0, count, 1);
    enqueue(on_device);
    copy(on_device, on_host, launcher.stream());
  }
  return numbers;
}

}  // namespace haliflow::array
