// KITTI's flow format: a 16-bit PNG with u and v in red and green, and blue above 0 where known.

#include "src/io/kitti.h"

#include <cmath>
#include <cstdint>
#include <string>

#include "haliflow/flow.h"
#include "src/io/fault.h"
#include "src/io/png.h"

namespace haliflow::io {
namespace {

constexpr float kStepsPerPixel = 64;
constexpr float kZero = 32768;

std::uint16_t encode(float component, int x, int y) {
  const float code = std::rint(component * kStepsPerPixel) + kZero;
  if (code < 0 || code > UINT16_MAX) {
    throw Fault("the flow at (" + std::to_string(x) + ", " + std::to_string(y) + ") moves by " +
                std::to_string(std::lround(component)) +
                " pixels, but KITTI PNG holds -512 to 511.98; use .flo or .npy");
  }
  return static_cast<std::uint16_t>(code);
}

}  // namespace

Image read_kitti(InputFile& file) {
  const Image codes = read_png(file);
  if (codes.type() != SampleType::u16 || codes.channels() != Channels::rgb) {
    throw Fault("it is a PNG picture, not KITTI flow, which is 16-bit RGB");
  }
  Image flow(flow_format(codes.width(), codes.height()));
  for (int y = 0; y < flow.height(); ++y) {
    for (int x = 0; x < flow.width(); ++x) {
      const bool known = codes.at<std::uint16_t>(x, y, 2) > 0;
      for (int c = 0; c < 2; ++c) {
        const float code = codes.at<std::uint16_t>(x, y, c);
        flow.at<float>(x, y, c) = known ? (code - kZero) / kStepsPerPixel : kNaN;
      }
    }
  }
  return flow;
}

void write_kitti(StagedFile& file, const FlowField& flow) {
  const Image codes({flow.width(), flow.height(), SampleType::u16, Channels::rgb});
  for (int y = 0; y < flow.height(); ++y) {
    for (int x = 0; x < flow.width(); ++x) {
      const FlowVector vector = flow.at(x, y);
      const bool known = vector.known();
      codes.at<std::uint16_t>(x, y, 0) = known ? encode(vector.u, x, y) : 0;
      codes.at<std::uint16_t>(x, y, 1) = known ? encode(vector.v, x, y) : 0;
      codes.at<std::uint16_t>(x, y, 2) = known ? 1 : 0;
    }
  }
  write_png(file, codes);
}

}  // namespace haliflow::io
