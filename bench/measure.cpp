#include "bench/measure.h"

#include <cstring>

#include "bench/timing.h"
#include "haliflow/error.h"

namespace haliflow::bench {

double checked_milliseconds(const std::function<void()>& run, const std::vector<Image>& outputs,
                            const Image& expected) {
  const std::size_t bytes = expected.strides().row * expected.height();
  const Image poison(expected.format());
  std::memset(poison.data(), 0xff, bytes);
  const Image result(expected.format());
  const auto spoil = [&] {
    for (const Image& output : outputs) {
      copy(poison, output);
    }
  };
  const auto check = [&] {
    for (const Image& output : outputs) {
      copy(output, result);
      if (std::memcmp(result.data(), expected.data(), bytes) != 0) {
        throw Error("the result differs between runs");
      }
    }
  };
  return median_milliseconds(run, spoil, check);
}

}  // namespace haliflow::bench
