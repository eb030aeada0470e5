#include "tools/trial/workloads.h"

#include <memory>

#include "haliflow/haliflow.h"
#include "tools/scenes/scene.h"

namespace haliflow::trial {
namespace {

std::array<Image, 2> images_of(const scenes::Scene& scene, const Device& device) {
  const scenes::Pair pair = scenes::render(scene);
  return {Image(pair.first, device.location()), Image(pair.second, device.location())};
}

Workload flow(const std::string& name, const FlowOptions& options) {
  return {name, [=](const Device& device, int width, int height) {
            const auto images = images_of(scenes::typical_scene(width, height), device);
            const auto solver = std::make_shared<FlowSolver>(make_flow_solver(device, options));
            const Image result(flow_format(width, height), device.location());
            return Work{[=] {
                          solver->enqueue(images[0], images[1], result);
                          Stream().synchronize(device);
                        },
                        result};
          }};
}

Workload stereo(const std::string& name, const CsbpOptions& options) {
  return {name, [=](const Device& device, int width, int height) {
            const auto images = images_of(scenes::stereo_scene(width, height, 9, 31), device);
            const auto matcher = std::make_shared<Csbp>(device, options);
            const Image result(disparity_format(width, height), device.location());
            return Work{[=] {
                          matcher->enqueue(images[0], images[1], result);
                          Stream().synchronize(device);
                        },
                        result};
          }};
}

/// Both frames of a short clip.
Workload superres(const std::string& name, BtvL1Options options, int scale) {
  options.scale = scale;
  return {name + "_x" + std::to_string(scale), [=](const Device& device, int width, int height) {
            const auto images =
                images_of(scenes::typical_scene(width / scale, height / scale), device);
            const auto solver = std::make_shared<BtvL1>(device, options);
            const Image result({width / scale * scale, height / scale * scale}, device.location());
            return Work{[=] {
                          solver->push(images[0]);
                          solver->push(images[1]);
                          solver->flush();
                          solver->enqueue_pull(result);
                          solver->enqueue_pull(result);
                          Stream().synchronize(device);
                        },
                        result};
          }};
}

template <typename Options, typename Change>
Options with(Options options, const Change& change) {
  change(options);
  return options;
}

}  // namespace

std::vector<Workload> workloads() {
  const TvL1Options fixed = with(TvL1Options::opencv(), [](auto& options) {
    options.epsilon = 0;
    options.iterations = 48;
  });
  const auto window = [](int size) {
    return with(FarnebackOptions::opencv(), [=](auto& options) { options.window_size = size; });
  };
  std::vector<Workload> all = {
      flow("farneback", window(13)),
      flow("farneback_15", window(15)),
      flow("farneback_default", FarnebackOptions{}),
      flow("farneback_51", window(51)),
      flow("tvl1_fixed", fixed),
      flow("tvl1_illumination", with(fixed, [](auto& options) { options.gamma = 0.5; })),
      flow("tvl1_default", with(TvL1Options{}, [](auto& options) { options.epsilon = 0; })),
      flow("brox", BroxOptions::opencv()),
      flow("brox_default", BroxOptions{}),
      stereo("csbp", CsbpOptions::opencv()),
      stereo("csbp_default", CsbpOptions{}),
      stereo("csbp_float", with(CsbpOptions::opencv(),
                                [](auto& options) { options.messages = MessageType::float32; })),
      superres("btvl1", BtvL1Options::opencv(), 4)};
  for (const int scale : {4, 2, 3, 5, 6, 7, 8}) {
    all.push_back(superres("btvl1_default", {}, scale));
  }
  return all;
}

}  // namespace haliflow::trial
