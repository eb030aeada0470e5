#include "src/extract/white.h"

#include <algorithm>

#include "haliflow/error.h"
#include "src/ingest/gains.h"

namespace haliflow::extract {

double white_of(const ImageView& frame) {
  DevicePort port(Device::cpu(1));
  Gains gains(port, 0);
  port.run({}, {}, [&] {
    gains.measure(frame, 0);
    gains.find();
  });
  return 255.0 / *static_cast<const float*>(gains.of(0).found.data);
}

std::map<SampleType, double> whites_of(FrameReader clip) {
  std::map<SampleType, double> whites;
  try {
    while (const std::optional<Frame> frame = clip.next()) {
      if (const SampleType type = frame->image.type(); type != SampleType::u8) {
        whites[type] = std::max(whites[type], white_of(frame->image));
      }
    }
  } catch (const FileError&) {
    // The extraction reports it, after the frames before it.
  }
  return whites;
}

}  // namespace haliflow::extract
