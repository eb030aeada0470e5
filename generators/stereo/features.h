// What is compared between the two images: 32 bits for each pixel.
#pragma once

#include <array>
#include <map>
#include <string>

#include "generators/vocabulary.h"

namespace haliflow::stereo {

/// A packed colour holds each channel times its weight in grey, from -kBrightest to kBrightest.
struct PackedChannel {
  float weight;
  int first_bit;
  int bits;
};

inline constexpr std::array<PackedChannel, 3> kPackedChannels = {
    {{0.299F, 0, 11}, {0.587F, 11, 12}, {0.114F, 23, 9}}};
inline constexpr float kBrightest = 279;

enum class Feature { colour, census };

inline const std::map<std::string, Feature> kFeatureNames = {{"colour", Feature::colour},
                                                             {"census", Feature::census}};

/// `start` plus the distance between two features.
inline Expr add_distance(Expr start, Feature kind, const Expr& first, const Expr& second) {
  using Halide::cast;
  if (kind == Feature::census) {
    return start + cast<int>(popcount(first ^ second));
  }
  for (const PackedChannel& channel : kPackedChannels) {
    const auto part = [&](const Expr& colour) {
      return (cast<uint32_t>(colour) >> channel.first_bit) & ((1 << channel.bits) - 1);
    };
    start += cast<int>(absd(part(first), part(second)));
  }
  return start;
}

}  // namespace haliflow::stereo
