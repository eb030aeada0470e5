// haliflow-python-peer CASE DEVICE FOLDER: the C++ side of python.py.
//
// It runs the case on FOLDER/first.npy and second.npy, and writes FOLDER/result.npy. Then, for each
// count on standard input, it prints the median microseconds of that many calls, each with its
// wait.

#include <algorithm>
#include <filesystem>
#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include "bench/timing.h"
#include "haliflow/haliflow.h"

namespace haliflow::bench {
namespace {

struct Case {
  Image result;
  std::function<void()> enqueue;
};

Case case_named(const std::string& name, const Device& device, const Image& first,
                const Image& second) {
  const auto result_of = [&](const ImageFormat& format) {
    return Image(format, device.location());
  };
  if (name == "stereo") {
    const auto matcher = std::make_shared<Csbp>(device);
    const Image disparity = result_of(disparity_format(first.width(), first.height()));
    const Image valid = result_of({first.width(), first.height()});
    return {disparity, [=] { matcher->enqueue(first, second, disparity, {}, valid); }};
  }
  if (name == "add") {
    const auto ops = std::make_shared<ArrayOps>(device);
    const Image sum = result_of(first.format());
    return {sum, [=] { ops->add(first, second, sum); }};
  }
  if (name != "tvl1" && name != "farneback") {
    throw InvalidArgument("the case is " + name + ", but must be tvl1, farneback, stereo or add");
  }
  const auto solver = std::make_shared<FlowSolver>(
      make_flow_solver(device, name == "tvl1" ? FlowOptions(TvL1Options{}) : FarnebackOptions{}));
  const Image flow = result_of(flow_format(first.width(), first.height()));
  return {flow, [=] { solver->enqueue(first, second, flow); }};
}

void serve(const std::string& name, const Device& device, const std::filesystem::path& folder) {
  const Case chosen =
      case_named(name, device, Image(read_image(folder / "first.npy"), device.location()),
                 Image(read_image(folder / "second.npy"), device.location()));
  const std::function<void()> call = [&] {
    chosen.enqueue();
    Stream().synchronize(device);
  };
  call();
  write_image(folder / "result.npy", chosen.result);
  for (std::size_t count = 0; std::cin >> count && count > 0;) {
    std::vector<double> times(count);
    std::ranges::generate(times, [&] { return 1000 * milliseconds_of(call); });
    std::cout << Timing::of(times).median << '\n' << std::flush;
  }
}

}  // namespace
}  // namespace haliflow::bench

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::cerr << "usage: haliflow-python-peer CASE DEVICE FOLDER (bench/python.py runs it)\n";
    return 2;
  }
  haliflow::bench::serve(argv[1], haliflow::Device::named(argv[2]), argv[3]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "haliflow-python-peer: " << error.what() << '\n';
  return 1;
}
