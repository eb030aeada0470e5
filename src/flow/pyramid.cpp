#include "src/flow/pyramid.h"

#include <algorithm>
#include <cmath>

#include "kernels/reduce.h"
#include "src/flow/resize.h"

namespace haliflow {

using runtime::f32;
using runtime::Planes;
using runtime::Queue;
using runtime::Size;

void Pyramid::lay_out(runtime::Layout& layout, Size size) {
  const auto reduced = [&](int side) {
    return static_cast<int>(std::nearbyint(side * shape_.step));
  };
  levels_.clear();
  while (true) {
    levels_.push_back(layout.take_planes(size, 2));
    const Size next{reduced(size.width), reduced(size.height)};
    if (levels() == shape_.max_levels || next == size ||
        std::min(next.width, next.height) < shape_.shortest_side) {
      return;
    }
    size = next;
  }
}

// Corner resampling keeps OpenCV's geometry: only enlargement samples at the true ratio of the
// sizes, and everything else takes the nominal step.

void Pyramid::build(Queue& queue, Slots slots) const {
  for (int level = 1; level < levels(); ++level) {
    const Planes from = slots.of(images(level - 1));
    const Planes to = slots.of(images(level));
    if (shape_.resampling == Resampling::corner) {
      resize(queue, from, to, shape_.resampling, {1 / shape_.step, 1 / shape_.step}, {1, 1});
    } else {
      const PerAxis ratio = size_ratio(from, to);
      queue.launch(kernels::reduce, from, from.size.width, f32(ratio.x), f32(ratio.y), to);
    }
  }
}

void Pyramid::move_flow(Queue& queue, const Planes& from, const Planes& to, bool enlarges) const {
  const PerAxis step{shape_.step, shape_.step};
  const PerAxis inverse{1 / shape_.step, 1 / shape_.step};
  if (shape_.resampling == Resampling::centred) {
    resize(queue, from, to, shape_.resampling, size_ratio(from, to), size_ratio(to, from));
  } else if (enlarges) {
    resize(queue, from, to, shape_.resampling, size_ratio(from, to), inverse);
  } else {
    resize(queue, from, to, shape_.resampling, inverse, step);
  }
}

void Pyramid::coarse_to_fine(Queue& queue, PingPong& flow, bool seeded,
                             const std::function<void(int level)>& refine) const {
  for (int level = 1; level < levels(); ++level) {
    const auto [fine, coarse] = flow.turn(images(level).size);
    if (seeded) {
      move_flow(queue, fine.slice(0, 2), coarse.slice(0, 2), false);
    }
  }
  const int given = seeded ? 2 : 0;
  const Planes rest = flow.current().slice(given, flow.current().count - given);
  if (rest.count > 0) {
    queue.zero(rest.data, rest.bytes());
  }

  for (int level = levels() - 1; level > 0; --level) {
    refine(level);
    const auto [coarse, fine] = flow.turn(images(level - 1).size);
    move_flow(queue, coarse, fine, true);
  }
  refine(0);
}

}  // namespace haliflow
