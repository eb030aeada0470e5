#include "tools/trial/workloads.h"

#include <memory>

#include "haliflow/haliflow.h"

namespace haliflow::trial {
namespace {

Workload flow(const std::string& name, const FlowOptions& options) {
  return {name, scenes::typical_scene, [=](const Device& device, const Images& images) {
            const auto solver = std::make_shared<FlowSolver>(make_flow_solver(device, options));
            const Image result(flow_format(images[0].width(), images[0].height()),
                               device.location());
            return Work{[=] { solver->enqueue(images[0], images[1], result); }, result};
          }};
}

Workload stereo(const std::string& name, const CsbpOptions& options) {
  const auto scene = [](int width, int height) {
    return scenes::stereo_scene(width, height, 9, 31);
  };
  return {name, scene, [=](const Device& device, const Images& images) {
            const auto matcher = std::make_shared<Csbp>(device, options);
            const Image result(disparity_format(images[0].width(), images[0].height()),
                               device.location());
            return Work{[=] { matcher->enqueue(images[0], images[1], result); }, result};
          }};
}

/// Both frames of a short clip.
Workload superres(const std::string& name, BtvL1Options options, int scale) {
  options.scale = scale;
  const auto scene = [=](int width, int height) {
    return scenes::typical_scene(width / scale, height / scale);
  };
  return {name + "_x" + std::to_string(scale), scene,
          [=](const Device& device, const Images& images) {
            const auto solver = std::make_shared<BtvL1>(device, options);
            const Image result({images[0].width() * scale, images[0].height() * scale},
                               device.location());
            const auto enqueue = [=] {
              solver->push(images[0]);
              solver->push(images[1]);
              solver->flush();
              solver->enqueue_pull(result);
              solver->enqueue_pull(result);
            };
            return Work{enqueue, result};
          }};
}

template <typename Options, typename Change>
Options with(Options options, const Change& change) {
  change(options);
  return options;
}

}  // namespace

Images Workload::render(const Device& device, int width, int height) const {
  const scenes::Pair pair = scenes::render(scene(width, height));
  return {Image(pair.first, device.location()), Image(pair.second, device.location())};
}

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
