#include "src/flow/resize.h"

#include "kernels/resize.h"

namespace haliflow {

using runtime::f32;
using runtime::Planes;

PerAxis size_ratio(const Planes& numerator, const Planes& denominator) {
  return {static_cast<double>(numerator.size.width) / denominator.size.width,
          static_cast<double>(numerator.size.height) / denominator.size.height};
}

void resize(runtime::Queue& queue, const Planes& from, const Planes& to, Resampling resampling,
            PerAxis ratio, PerAxis gain) {
  const double shift = resampling == Resampling::centred ? 0.5 : 0;
  queue.launch(kernels::resize, from, from.size.width, f32(ratio.x), f32(ratio.y),
               f32((ratio.x - 1) * shift), f32((ratio.y - 1) * shift), f32(gain.x), f32(gain.y),
               to);
}

}  // namespace haliflow
