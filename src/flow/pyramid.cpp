#include "src/flow/pyramid.h"

#include <algorithm>
#include <cmath>

#include "kernels/reduce.h"
#include "kernels/resize.h"

namespace haliflow {
namespace {

using runtime::Planes;
using runtime::Size;

/// A number for each axis.
struct Pair {
  double x = 0;
  double y = 0;
};

float f32(double value) {
  return static_cast<float>(value);
}

Pair size_ratio(const Planes& numerator, const Planes& denominator) {
  return {static_cast<double>(numerator.size.width) / denominator.size.width,
          static_cast<double>(numerator.size.height) / denominator.size.height};
}

void resize(runtime::Queue& queue, const Planes& from, const Planes& to, Resampling resampling,
            Pair ratio, Pair gain) {
  const double shift = resampling == Resampling::centred ? 0.5 : 0;

  queue.launch(kernels::resize, from, from.size.width, f32(ratio.x), f32(ratio.y),
               f32((ratio.x - 1) * shift), f32((ratio.y - 1) * shift), f32(gain.x), f32(gain.y),
               to);
}

}  // namespace

void Pyramid::lay_out(runtime::Layout& layout, Size size) {
  const auto reduced = [&](int side) { return static_cast<int>(std::nearbyint(side * step_)); };
  // OpenCV stops at 16, which is too soon for the motion near a moving camera.
  const int shortest_side = resampling_ == Resampling::corner ? 16 : 8;
  levels_.clear();
  while (true) {
    levels_.push_back(layout.take_planes(size, 2));
    const Size next{reduced(size.width), reduced(size.height)};
    if (levels() == max_levels_ || next == size ||
        std::min(next.width, next.height) < shortest_side) {
      return;
    }
    size = next;
  }
}

// Corner resampling keeps OpenCV's geometry: only enlargement samples at the true ratio of the
// sizes, and everything else takes the nominal step.

void Pyramid::build(runtime::Queue& queue) const {
  for (int level = 1; level < levels(); ++level) {
    const Planes& from = images(level - 1);
    const Planes& to = images(level);
    if (resampling_ == Resampling::corner) {
      resize(queue, from, to, resampling_, {1 / step_, 1 / step_}, {1, 1});
    } else {
      const Pair ratio = size_ratio(from, to);
      queue.launch(kernels::reduce, from, from.size.width, f32(ratio.x), f32(ratio.y), to);
    }
  }
}

void Pyramid::reduce_flow(runtime::Queue& queue, const Planes& from, const Planes& to) const {
  if (resampling_ == Resampling::corner) {
    resize(queue, from, to, resampling_, {1 / step_, 1 / step_}, {step_, step_});
  } else {
    resize(queue, from, to, resampling_, size_ratio(from, to), size_ratio(to, from));
  }
}

void Pyramid::enlarge_flow(runtime::Queue& queue, const Planes& from, const Planes& to) const {
  const Pair gain =
      resampling_ == Resampling::corner ? Pair{1 / step_, 1 / step_} : size_ratio(to, from);
  resize(queue, from, to, resampling_, size_ratio(from, to), gain);
}

}  // namespace haliflow
