#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>

#include "haliflow/device.h"
#include "haliflow/error.h"

namespace haliflow::test {

class OnDevice : public testing::Test {
 protected:
  void open_or_skip(const std::string& name) {
    try {
      device_ = Device::named(name);
    } catch (const DeviceError& reason) {
      GTEST_SKIP() << reason.what();
    }
  }

  const Device& device() const { return *device_; }

 private:
  std::optional<Device> device_;
};

/// A fixture whose tests run on the device that their parameter names, or are skipped without it.
class DeviceTest : public OnDevice, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override { open_or_skip(GetParam()); }
};

}  // namespace haliflow::test

#define RUN_ON_EACH_DEVICE(suite)                                   \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values("cpu", "cuda"), \
                           [](const auto& name) { return name.param; })
