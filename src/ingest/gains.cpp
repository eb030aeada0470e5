#include "src/ingest/gains.h"

#include "generators/ingest/magnitude_bins.h"
#include "kernels/count_magnitudes_f32.h"
#include "kernels/count_magnitudes_u16.h"
#include "kernels/find_gain.h"

namespace haliflow {

using runtime::Array;

Array Gains::counts(int slot) const {
  return Array::vector(counts_ + slot * kMagnitudeBins, kMagnitudeBins);
}

void Gains::measure(const ImageView& image, SampleType original, int slot) {
  workspace_.arrange([this](runtime::Layout& layout) {
    counts_ = layout.take<std::int32_t>(2 * kMagnitudeBins);
    found_ = layout.take<float>(2);
  });
  types_[slot] = original;
  if (finds_scale_of(original)) {
    queue_.zero(counts_ + slot * kMagnitudeBins, kMagnitudeBins * sizeof(std::int32_t));
    queue_.launch(image.type() == SampleType::u16 ? kernels::count_magnitudes_u16
                                                  : kernels::count_magnitudes_f32,
                  as_rgb(image), counts(slot));
  }
}

void Gains::find() {
  // Samples of different types have no scale in common.
  const bool shares_scale = types_[0] == types_[1];
  for (int slot = 0; slot < (shares_scale ? 1 : 2); ++slot) {
    if (finds_scale_of(types_[slot])) {
      queue_.launch(kernels::find_gain, counts(slot), counts(shares_scale ? 1 : slot),
                    of(slot).found);
    }
  }
}

Gain Gains::of(int slot) const {
  const double stated = types_[slot] == SampleType::u8 ? 1
                        : full_scale_ > 0              ? 255 / full_scale_
                                                       : 0;
  return {runtime::f32(stated), Array::scalar(found_ + (types_[0] == types_[1] ? 0 : slot))};
}

Gain Gains::of_one(const ImageView& image, SampleType original) {
  measure(image, original, 0);
  types_[1] = SampleType::u8;
  find();
  return of(0);
}

}  // namespace haliflow
