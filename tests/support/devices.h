#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>

#include "haliflow/device.h"
#include "haliflow/error.h"

namespace haliflow::test {

/// A fixture whose tests run on the device that their parameter names, or are skipped without it.
class DeviceTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    try {
      device_ = Device::named(GetParam());
    } catch (const DeviceError& reason) {
      GTEST_SKIP() << reason.what();
    }
  }

  const Device& device() const { return *device_; }

 private:
  std::optional<Device> device_;
};

}  // namespace haliflow::test

#define RUN_ON_DEVICES(suite, ...)                                \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(__VA_ARGS__), \
                           [](const auto& device_name) { return device_name.param; })
#define RUN_ON_EACH_DEVICE(suite) RUN_ON_DEVICES(suite, "cpu", "cuda")
