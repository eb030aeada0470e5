// How the stereo kernels and their solver store things.
#pragma once

namespace haliflow::stereo {

/// Colours and greys are whole numbers of these steps, so that matching is exact on every device.
inline constexpr int kColourStepsPerLevel = 8;
inline constexpr int kGreyStepsPerLevel = 128;
/// Refined disparities are whole numbers of these steps.
inline constexpr int kStepsPerPixel = 16;

/// The coarsest level tries this many disparities at a time.
inline constexpr int kDisparityRun = 16;

/// Costs are summed in tiles, of which the largest block has this many along a side.
inline constexpr int kMostTiles = 16;
/// The pixels that one word of a row's mask holds.
inline constexpr int kWordBits = 32;

/// A level is an array over (slot in run, x / 2, y, run, field). A pixel's colour on the
/// checkerboard is (x + y) % 2, and each field holds the pixels of one colour. The last run is
/// filled up with copies of the last slot, which change no message.
inline constexpr int kSlotRun = 4;
inline constexpr int kDirections = 4;
/// A slot's disparity, counted from the least. Add the colour.
inline constexpr int kLabelField = 0;
/// Its data cost, less that of slot 0. Add the colour.
inline constexpr int kCostField = 2;
/// A level starts with these fields. Colour 1 has sent nothing then, and in its place are the
/// messages that colour 0 inherits, each at its receiver.
inline constexpr int kStartingFields = 8;
inline constexpr int kFields = 12;

/// The first of the fields with what a colour sent left, right, up and down, by the receiver's
/// slot.
template <typename Integer>
Integer sent_field(const Integer& colour) {
  return kStartingFields - kDirections * colour;
}

/// A bequest holds a slot's label, and above these bits the sum of the messages for it.
inline constexpr int kLabelBits = 16;

}  // namespace haliflow::stereo
