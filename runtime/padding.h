#pragma once

namespace haliflow::runtime {

/// Rows of internal planes start, and are padded, to this many floats: one AVX-512 vector.
inline constexpr int kRowAlignment = 16;

/// A kernel may write junk to this many rows after the last of a plane.
inline constexpr int kSpareRows = 3;

/// A kernel may read, and must discard, this many floats before or after a row of a plane.
inline constexpr int kRowOverread = 1024;

/// One table of schedules serves every GPU, so a block's shared memory must fit a T4's.
inline constexpr unsigned kMostSharedBytes = 64 << 10;

}  // namespace haliflow::runtime
