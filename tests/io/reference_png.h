// PNG by its specification, without libpng.
#pragma once

#include <array>
#include <string>

#include "tests/io/support.h"

namespace haliflow::io_test {

/// The pixels that one pass over an image holds: its first, and the steps to the others.
struct Pass {
  int left;
  int top;
  int across;
  int down;
};

inline constexpr std::array<Pass, 7> kAdam7 = {{{0, 0, 8, 8},
                                                {4, 0, 8, 8},
                                                {0, 4, 4, 8},
                                                {2, 0, 4, 4},
                                                {0, 2, 2, 4},
                                                {1, 0, 2, 2},
                                                {0, 1, 1, 2}}};

/// A valid file, in the format that docs/formats.md promises.
Pixels reference_png(const std::string& file);

}  // namespace haliflow::io_test
