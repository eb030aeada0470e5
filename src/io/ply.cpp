#include "src/io/ply.h"

#include <string>

namespace haliflow::io {

void write_ply(StagedFile& file, const std::vector<Point>& points) {
  const std::string header = "ply\nformat binary_little_endian 1.0\nelement vertex " +
                             std::to_string(points.size()) +
                             "\nproperty float x\nproperty float y\nproperty float z\n"
                             "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                             "end_header\n";
  file.write(header.data(), header.size());
  if (!points.empty()) {
    file.write(points.data(), points.size() * sizeof(Point));
  }
}

}  // namespace haliflow::io
