#pragma once

#include <cstdint>
#include <vector>

#include "src/io/staged_file.h"

namespace haliflow::io {

struct [[gnu::packed]] Point {
  float x;
  float y;
  float z;
  std::uint8_t red;
  std::uint8_t green;
  std::uint8_t blue;
};

void write_ply(StagedFile& file, const std::vector<Point>& points);

}  // namespace haliflow::io
