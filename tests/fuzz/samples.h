// Valid files of each format, in all its variants, made without haliflow's writers.
#pragma once

#include <random>
#include <string>
#include <vector>

#include "haliflow/image.h"

namespace haliflow::fuzz {

using Random = std::mt19937;

struct Sample {
  std::string bytes;
  /// What a parser must make of them.
  std::string meaning;
};

/// `values` are interleaved, from the top row down.
std::string meaning_of(const ImageFormat& format, const std::vector<float>& values);
std::string meaning_of_clip(const std::string& source, const std::string& name);

Sample flo_sample(Random& random);
Sample pfm_sample(Random& random);
/// PGM or PPM.
Sample pgm_sample(Random& random);
Sample npy_sample(Random& random);
Sample list_sample(Random& random);

}  // namespace haliflow::fuzz
