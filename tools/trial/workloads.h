#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "haliflow/image.h"
#include "tools/scenes/scene.h"

namespace haliflow::trial {

using Images = std::array<Image, 2>;

/// A solver of its own, on the default stream.
struct Work {
  std::function<void()> enqueue;
  Image result;
};

struct Workload {
  /// The size is the result's.
  Images render(const Device& device, int width, int height) const;

  std::string name;
  std::function<scenes::Scene(int width, int height)> scene;
  std::function<Work(const Device&, const Images&)> prepare;
};

/// A kernel is tuned on the first that launches it. Each does a fixed amount of work.
std::vector<Workload> workloads();

}  // namespace haliflow::trial
