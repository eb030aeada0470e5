// Jobs that are killed, fail to write, or run again.

#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "tests/extract/fixture.h"

namespace haliflow::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> save_types() {
  return {
#ifdef HALIFLOW_WITH_JPEG
      "jpg",
#endif
#ifdef HALIFLOW_WITH_HDF5
      "h5",
#endif
      "flo"};
}

/// Returns early if the process ends, and leaves its status to be collected.
void wait_until_present(const fs::path& file, pid_t process) {
  for (siginfo_t ended{}; !fs::exists(file) && ended.si_pid == 0;) {
    waitid(P_PID, process, &ended, WEXITED | WNOHANG | WNOWAIT);
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

TEST_P(ExtractOnDevice, AKilledJobResumesToTheSameBytes) {
  for (const char* name : {"a", "b", "c", "d"}) {
    add_clip(name, 12);
  }
  save("a\nb\nc\nd", "list.txt");
  for (const std::string& type : save_types()) {
    const std::string job = "list.txt -s=1 --preset fast --stats --threads 4 -st=" + type;
    expect_success(job + " -o=unbroken");
    const Tree unbroken = tree("unbroken");

    // The job cannot get past a frame that is a pipe, so each kill is part-way.
    fs::rename(path("c/7.png"), path("frame"));
    ASSERT_EQ(mkfifo(path("c/7.png").c_str(), S_IRWXU), 0);
    for (const char* milestone : {"out/a", "out/.done/a", "out/.done/d"}) {
      const pid_t process = start(job + " -o=out");
      wait_until_present(path(milestone), process);
      kill(process, SIGKILL);
      ASSERT_EQ(wait_for(process).status, -SIGKILL);
      EXPECT_FALSE(fs::exists(path("out/.done/c")));
      const Tree left = tree("out");
      for (const auto& [name, bytes] : unbroken) {
        const bool is_marked = left.contains(".done/" + name.substr(0, 1));
        EXPECT_TRUE(left.contains(name) ? left.at(name) == bytes : !is_marked) << name;
      }
    }
    fs::rename(path("frame"), path("c/7.png"));
    EXPECT_THAT(expect_success(job + " -o=out").output, HasSubstr("1 done, 3 skipped"));
    EXPECT_TRUE(tree("out") == unbroken) << type;
    fs::remove_all(path("out"));
    fs::remove_all(path("unbroken"));
  }
}

TEST_F(Extract, AFailedWriteIsAnErrorAndLeavesNoShortFile) {
  add_clip("clip", 3, 320, 240);
  save("clip", "list.txt");
  for (const std::string& type : save_types()) {
    const Outcome result =
        wait_for(start("list.txt -o=out -s=1 -b=0.5 -a=farn -st=" + type, "ulimit -f 4"));
    EXPECT_EQ(result.status, 1) << type;
    EXPECT_THAT(result.errors,
                testing::MatchesRegex("haliflow: cannot write [^\n]*File too large\n"));
    EXPECT_THAT(files_in("out"), ElementsAre());
  }
}

TEST_F(Extract, ARerunSkipsOnlyWhatItWouldWriteAgain) {
  add_clip("clip", 4);
  save("clip", "list.txt");
  const auto rerun = [&](const std::string& flags) {
    const Outcome result = expect_success("list.txt -o=out -a=farn " + flags);
    return result.output.substr(0, result.output.find(',')) + ' ' + result.errors;
  };
  const auto redoes = testing::ContainsRegex("1 done.*clips to redo");
  EXPECT_EQ(rerun("-s=1 -st=png"), "clips: 1 done ");
  EXPECT_EQ(rerun("-s=1 -st=png --threads 1"), "clips: 0 done ");
  EXPECT_EQ(rerun("-s=1 -st=png -f"), "clips: 1 done ");
  EXPECT_EQ(rerun("-s=2 -st=png"), "clips: 1 done ");
  EXPECT_EQ(rerun("-s=1 -st=png --stats"), "clips: 1 done ");
  EXPECT_EQ(rerun("-s=2 -st=png"), "clips: 0 done ");
  EXPECT_THAT(rerun("-s=1 -st=png --iterations 2"), redoes);
  EXPECT_THAT(rerun("-s=1 -st=png -nw=20"), redoes);
  EXPECT_EQ(read_image(path("out/clip/flow_00002.png")).width(), 20);

  fs::remove(path("clip/3.png"));
  EXPECT_THAT(rerun("-s=1 -st=png -nw=20"), redoes);
  EXPECT_THAT(files_in("out/clip"), ElementsAre("flow_00000.png", "flow_00001.png",
                                                "flow_p2_00000.png", "flow_p2_00001.png"));

  expect_success("clip -o=out -a=farn -s=1 -st=png");
  EXPECT_EQ(rerun("-s=1 -st=png -nw=20"), "clips: 1 done ");
  fs::remove_all(path("clip"));
  EXPECT_EQ(rerun("-s=1 -st=png -nw=20"), "clips: 0 done ");
  fs::remove_all(path("out/.haliflow"));
  EXPECT_THAT(rerun("-s=1 -st=png"), testing::ContainsRegex("0 done.*unknown options"));
}

}  // namespace
}  // namespace haliflow::test
