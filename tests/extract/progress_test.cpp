#include "tools/command/progress.h"

#include <gtest/gtest.h>

namespace haliflow::command {
namespace {

TEST(Progress, GivesTheRateAndTheTimeLeft) {
  EXPECT_EQ(progress_line("pairs", 1200, 0.25, 3), "1200 pairs, 400/s, 25%, 0:09 left");
  EXPECT_EQ(progress_line("frames", 5, 0.01, 37), "5 frames, 0.14/s, 1%, 1:01:03 left");
  EXPECT_EQ(progress_line("frames", 30, 1.5, 2), "30 frames, 15/s, 100%, 0:00 left");
}

TEST(Progress, LeavesOutWhatItCannotKnow) {
  EXPECT_EQ(progress_line("frames", 30, std::nullopt, 2), "30 frames, 15/s");
  EXPECT_EQ(progress_line("frames", 0, 0, 2), "0 frames, 0.00/s");
}

}  // namespace
}  // namespace haliflow::command
