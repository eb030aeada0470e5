// What the array kernels and their callers agree on.
#pragma once

namespace haliflow::array {

inline constexpr int kParameters = 8;
inline constexpr int kMostChannels = 4;

/// What `compare` accepts, as bits.
enum Order { kLess = 1, kEqual = 2, kGreaterOrUnordered = 4 };

/// The flags of `offset`, `clamp` and the spectra.
inline constexpr int kNegates = 1;
inline constexpr int kTakesMagnitude = 2;
inline constexpr int kRaises = 1;
inline constexpr int kConjugates = 1;
inline constexpr int kByRows = 2;

/// A map that reads only adjacent pixels takes its fast path on at least this many rows.
inline constexpr int kStencilRows = 4;

/// A fold gives this many lanes a row's elements in turn. Any number of channels divides it, so a
/// lane sees one channel.
inline constexpr int kFoldLanes = 48;

/// A lane sums narrow integers in an int32, which holds this many.
inline constexpr int kMostTermsPerLane = 32768;

/// The most stretches whose loads a lane has in flight: 64 bytes where there are many `rows` of
/// lanes.
constexpr int turns_at_once(int rows, int bytes_read) {
  return rows > 1 && bytes_read < 4 ? 4 / bytes_read : 1;
}

/// For each channel of a block, a fold writes a double, or else this many: the least value and its
/// index, then the greatest and its index.
inline constexpr int kExtremeFields = 4;
/// For the image it writes the two values, and the x and y of each.
inline constexpr int kExtremeValues = 6;

/// The radius up to which `smooth` filters in one pass.
inline constexpr int kMostSmoothingRadius = 32;

}  // namespace haliflow::array
