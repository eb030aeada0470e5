#pragma once

#include <memory>
#include <random>
#include <vector>

#include "runtime/planes.h"
#include "runtime/queue.h"
#include "runtime/workspace.h"
#include "tests/reference/plane.h"
#include "tests/support/devices.h"

namespace haliflow::test {

/// For tests that launch one stage and compare it with its reference.
class StageTest : public DeviceTest {
 protected:
  /// The smallest sizes, those around a vector, a patch and a tile, and a few seeded random ones.
  std::vector<runtime::Size> sizes();
  /// Values that a float holds exactly.
  reference::Stack random_planes(runtime::Size size, int count, double least, double most);

  /// Multiples of 1/64, which keep x + u exact in a float.
  reference::Stack random_flow(runtime::Size size, double longest);

  /// Of float or int32. The padding holds the bits of NaN, so a stage that uses it fails.
  template <typename T = float>
  runtime::PlanesOf<T> upload(const reference::Stack& planes);
  template <typename T = float>
  runtime::PlanesOf<T> blank(runtime::Size size, int count);
  template <typename T>
  reference::Stack download(const runtime::PlanesOf<T>& planes);
  /// `bytes` of device memory that last as long as the test, filled with NaN.
  void* allocate(std::size_t bytes);

  /// Gives `lay_out` memory that is full of junk.
  void arrange(const std::function<void(runtime::Layout&)>& lay_out);

  void transfer(const void* from, void* to, std::size_t bytes);
  void run(const std::function<void(runtime::Queue&)>& work);

  /// Passes if all but `outlier_share` of the values are within `tolerance`, and none is NaN.
  template <typename T>
  testing::AssertionResult matches(const runtime::PlanesOf<T>& actual,
                                   const reference::Stack& expected, double tolerance,
                                   double outlier_share = 0);

  std::mt19937 random_{20};

 private:
  std::vector<std::shared_ptr<void>> memory_;
};

}  // namespace haliflow::test
