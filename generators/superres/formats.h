// How the super-resolution kernels and their solver store things.
//
// An estimate at scale s is stored by phase, so that every kernel reads along rows: pixel (X, Y) of
// channel k is at column u / s and row Y + s / 2 of plane k s + u % s, where u = X + s / 2. It has
// one more cell of s by s pixels across and down than a frame has pixels, so it extends half a cell
// beyond the picture, and a sample of cell (x, y) covers only that cell and the next.
//
// A placement is where such a sample lies, and how far it is trusted.
#pragma once

namespace haliflow::superres {

inline constexpr int kMaxScale = 8;
inline constexpr int kMaxChannels = 4;

/// In grey levels: far above any highlight, and low enough for squares to stay finite.
inline constexpr float kBrightest = 1e8F;

/// A placement has three such fields: the offset of the sample's corner across and down, from 0 to
/// 1 cell, and its weight.
inline constexpr int kFieldBits = 10;
inline constexpr int kWeightField = 2;
/// Offsets count in these steps, which every phase of every scale is a multiple of.
inline constexpr int kOffsetSteps = 840;
inline constexpr int kWeightSteps = (1 << kFieldBits) - 1;

/// A survey looks at a grid of this many points each way, and gives two sums.
inline constexpr int kSurveySide = 64;

/// Frames are taken in runs of this many, so that their loads overlap.
inline constexpr int kFrameRun = 3;

}  // namespace haliflow::superres
