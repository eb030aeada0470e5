// Middlebury's flow format: a signature, the width and height, then (u, v) floats, little-endian.

#include "src/io/flo.h"

#include <array>
#include <cstdint>

#include "src/io/samples.h"

namespace haliflow::io {

Image read_flo(InputFile& file) {
  file.read_string(kFloSignature.size());
  std::array<std::int32_t, 2> size{};
  file.read(size.data(), sizeof size);
  return with_unknown_as_nan(read_raster(file, size[0], size[1], Channels::uv, Encoding::f32()));
}

void write_flo(StagedFile& file, const FlowField& flow) {
  constexpr float kUnknown = 1e10F;
  const std::array<std::int32_t, 2> size = {flow.width(), flow.height()};
  file.write(kFloSignature.data(), kFloSignature.size());
  file.write(size.data(), sizeof size);
  write_vectors(file, flow, kUnknown);
}

}  // namespace haliflow::io
