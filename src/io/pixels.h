#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "haliflow/image.h"

namespace haliflow::io {

// Steps that several readers take after decoding. All work on host images.

template <typename T>
std::span<T> samples_of(const Image& image) {
  return {static_cast<T*>(image.data()),
          std::size_t{1} * image.width() * image.height() * channel_count(image.channels())};
}

/// The values of the orientation tag of TIFF and EXIF that have a name here.
inline constexpr int kUpright = 1;
inline constexpr int kBottomUp = 4;

/// EXIF is laid out as a TIFF file. Damage to it leaves the image as stored.
int exif_orientation(std::string_view exif);

/// Turns and mirrors an image as its orientation tag says. Values outside 2..8 change nothing.
Image upright(const Image& stored, int orientation);

/// Scales 8-bit samples from 0..white to 0..255, because solvers take 8-bit input as it is. Deeper
/// samples keep their values.
void stretch_to_8_bits(const Image& image, int white);

/// RGB from four integer channels of cyan, magenta, yellow and black. `inverted`: 0 is full ink.
Image rgb_from_inks(const Image& inks, bool inverted);

}  // namespace haliflow::io
