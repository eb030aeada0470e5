#pragma once

#include <filesystem>

#include "bench/cases.h"
#include "haliflow/image.h"

namespace haliflow::bench {

/// 8-bit grey, on the host.
struct ImagePair {
  Image first;
  Image second;
};

/// From the folder `data`, or generated at the input's size if that is empty.
ImagePair load(const Input& input, const std::filesystem::path& data);

}  // namespace haliflow::bench
