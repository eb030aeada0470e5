// What the array kernels and their callers agree on.
#pragma once

namespace haliflow::array {

inline constexpr int kParameters = 8;
inline constexpr int kMostChannels = 4;

/// What `compare` accepts, as bits.
enum Order { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

/// The flags of `offset`, `clamp` and the spectra.
inline constexpr int kNegates = 1;
inline constexpr int kTakesMagnitude = 2;
inline constexpr int kRaises = 1;
inline constexpr int kConjugates = 1;
inline constexpr int kByRows = 2;

/// A fold gives this many lanes a row's elements in turn. Any number of channels divides it, so a
/// lane sees one channel.
inline constexpr int kFoldLanes = 48;

/// A lane sums narrow integers in an int32, which holds this many.
inline constexpr int kMostTermsPerLane = 32768;

/// For each block, a fold writes this many doubles: the sum of each channel, or else its least
/// value, its negated greatest, and the first index of each, which is infinite if there is none.
inline constexpr int kPartialValues = 4 * kMostChannels;

}  // namespace haliflow::array
