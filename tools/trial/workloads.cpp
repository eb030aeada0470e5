#include "tools/trial/workloads.h"

#include <algorithm>
#include <iterator>
#include <memory>

#include "haliflow/haliflow.h"

namespace haliflow::trial {
namespace {

/// Where a solver loses track of the motion, it magnifies rounding to several per cent, and a right
/// candidate would look wrong.
scenes::Scene gentle_scene(int width, int height) {
  return {.width = width,
          .height = height,
          .background = {1.3, -0.6, 1.0 / height, 1 + 0.5 / height},
          .disc = {0.6, -0.1},
          .disc_radius = 0.27};
}

Image converted(const Device& device, const Image& image, SampleType type) {
  const Image result({image.width(), image.height(), type}, device.location());
  ArrayOps(device).convert(image, result);
  return result;
}

Images converted(const Device& device, const Images& images, SampleType type) {
  return {converted(device, images[0], type), converted(device, images[1], type)};
}

Workload flow(const std::string& name, const FlowOptions& options,
              SampleType type = SampleType::u8) {
  return {name, gentle_scene, [=](const Device& device, const Images& bytes) {
            const Images images = converted(device, bytes, type);
            const auto solver = std::make_shared<FlowSolver>(make_flow_solver(device, options));
            const Image result(flow_format(images[0].width(), images[0].height()),
                               device.location());
            return Work{[=] { solver->enqueue(images[0], images[1], result); }, result};
          }};
}

Workload stereo(const std::string& name, const CsbpOptions& options,
                SampleType type = SampleType::u8) {
  const auto scene = [](int width, int height) {
    return scenes::stereo_scene(width, height, 9, 31);
  };
  return {name, scene, [=](const Device& device, const Images& bytes) {
            const Images images = converted(device, bytes, type);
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
    return gentle_scene(width / scale, height / scale);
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

/// An array operation takes microseconds, so the work is many calls. `call` must launch only the
/// first kernel of its generator in generators/array/table.cmake.
Workload array(const std::string& name, const std::function<ImageFormat(ImageFormat)>& result_of,
               const std::function<void(ArrayOps&, const Images&, const Image&)>& call) {
  return {name, gentle_scene, [=](const Device& device, const Images& images) {
            const auto ops = std::make_shared<ArrayOps>(device);
            const Image result(result_of(images[0].format()), device.location());
            const auto enqueue = [=] {
              constexpr int kCalls = 32;
              for (int i = 0; i < kCalls; ++i) {
                call(*ops, images, result);
              }
            };
            return Work{enqueue, result};
          }};
}

std::vector<Workload> array_workloads() {
  const auto same = [](ImageFormat image) { return image; };
  const auto halved = [](ImageFormat image) {
    return ImageFormat{image.width / 2, image.height / 2};
  };
  const auto total = [](ImageFormat /*image*/) { return ImageFormat{1, 1, SampleType::f64}; };
  const auto row = [](ImageFormat image) { return ImageFormat{image.width, 1, SampleType::f64}; };
  return {
      array("add", same, [](auto& ops, auto& in, auto& out) { ops.add(in[0], in[1], out); }),
      array("blur", same, [](auto& ops, auto& in, auto& out) { ops.gaussian_blur(in[0], out, 2); }),
      array("resize", halved, [](auto& ops, auto& in, auto& out) { ops.resize(in[0], out); }),
      array("sum", total, [](auto& ops, auto& in, auto& out) { ops.enqueue_sum(in[0], out); }),
      array("column_sums", row,
            [](auto& ops, auto& in, auto& out) { ops.reduce_to_row(in[0], Reduction::sum, out); })};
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
  const FarnebackOptions rare = with(window(51), [](auto& options) {
    options.window = Window::gaussian;
    options.poly_radius = 7;
  });
  std::vector<Workload> all = {
      flow("farneback", window(13)),
      flow("farneback_15", window(15)),
      flow("farneback_default", FarnebackOptions{}),
      flow("farneback_51", window(51)),
      flow("farneback_gaussian", rare),
      flow("farneback_u16", FarnebackOptions::fast(), SampleType::u16),
      flow("farneback_f32", FarnebackOptions::fast(), SampleType::f32),
      flow("tvl1_fixed", fixed),
      flow("tvl1_illumination", with(fixed, [](auto& options) { options.gamma = 0.5; })),
      flow("tvl1_default", with(TvL1Options{}, [](auto& options) { options.epsilon = 0; })),
      flow("brox", BroxOptions::opencv()),
      flow("brox_default", BroxOptions{}),
      stereo("csbp", CsbpOptions::opencv()),
      stereo("csbp_default", CsbpOptions{}),
      stereo("csbp_float", with(CsbpOptions::opencv(),
                                [](auto& options) { options.messages = MessageType::float32; })),
      stereo("csbp_u16", CsbpOptions::fast(), SampleType::u16),
      stereo("csbp_f32", CsbpOptions::fast(), SampleType::f32),
      superres("btvl1", BtvL1Options::opencv(), 4)};
  for (const int scale : {4, 2, 3, 5, 6, 7, 8}) {
    all.push_back(superres("btvl1_default", {}, scale));
  }
  all.push_back(superres("btvl1_blurred",
                         with(BtvL1Options{}, [](auto& options) { options.blur_size = 5; }), 4));
  all.append_range(array_workloads());
  return all;
}

}  // namespace haliflow::trial
