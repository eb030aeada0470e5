#pragma once

#include "tests/command/fixture.h"

namespace haliflow::test {

/// For tests that need a process of their own: one loads a driver once, and exits once.
class ProcessTest : public CommandTest {
 protected:
  /// Whether this is the process that `expect_passes` started for the current test alone.
  static bool is_alone() {
    const char* filter = std::getenv("HALIFLOW_CHILD_TESTS");
    return filter != nullptr && filter == own_name();
  }

  static std::string own_name() {
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    return std::string(test.test_suite_name()) + "." + test.name();
  }

  /// Runs the tests of this program that `filter` picks. None may be skipped.
  void expect_passes(const std::string& filter) {
    // GoogleTest's own variables would divide them into shards again.
    environment_ +=
        " HALIFLOW_CHILD_TESTS='" + filter + "' env -u GTEST_TOTAL_SHARDS " +
        "-u GTEST_SHARD_INDEX -u GTEST_OUTPUT -u GTEST_BRIEF -u HALIFLOW_STRESS_SECONDS";
    program_ = this_program();
    const Outcome outcome = run("--gtest_color=no --gtest_filter='" + filter + "'");
    EXPECT_TRUE(outcome.status == 0 && outcome.errors.empty() &&
                outcome.output.contains("[       OK ]") && !outcome.output.contains("[  SKIPPED ]"))
        << "status " << outcome.status << '\n'
        << outcome.output << outcome.errors;
  }
};

}  // namespace haliflow::test
