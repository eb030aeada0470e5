#include "src/ingest/grey.h"

#include <limits>

#include "kernels/ingest_f32.h"
#include "kernels/ingest_u16.h"
#include "kernels/ingest_u8.h"
#include "src/sample_types.h"

namespace haliflow {
namespace {

using runtime::Planes;

/// Hot pixels stop here, so that they cannot outweigh a scene on the pyramid's small levels.
constexpr float kBrightest = 4 * 255.0F;

const auto& ingest_kernel(SampleType type) {
  return by_type(type, kernels::ingest_u8, kernels::ingest_u16, kernels::ingest_f32);
}

}  // namespace

void GreyIngest::enqueue(const std::array<std::optional<ImageView>, 2>& images,
                         const Planes& pair) {
  for (int slot = 0; slot < 2; ++slot) {
    if (!images[slot]) {
      continue;
    }
    const ImageView& image = *images[slot];
    gains_.measure(image, slot);
    const Gain gain = gains_.of(slot);
    if (gain.stated > 0) {
      queue_.launch(ingest_kernel(image.type()), as_rgb(image), gain.stated, gain.found, kBrightest,
                    pair.slice(slot));
    } else {
      workspace_.arrange(
          [&](runtime::Layout& layout) { unscaled_ = layout.take_planes(pair.size, 2); });
      // Differences of the channels must stay finite.
      queue_.launch(ingest_kernel(image.type()), as_rgb(image), 1.0F, gain.found,
                    std::numeric_limits<float>::max() / 2, unscaled_.slice(slot));
    }
  }
  gains_.find();
  for (int slot = 0; slot < 2; ++slot) {
    if (const Gain gain = gains_.of(slot); gain.stated == 0) {
      runtime::Array as_grey = unscaled_.slice(slot);
      as_grey.axes[2] = {3, 0};
      queue_.launch(kernels::ingest_f32, as_grey, gain.stated, gain.found, kBrightest,
                    pair.slice(slot));
    }
  }
}

}  // namespace haliflow
