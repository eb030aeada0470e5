// Jobs that are killed, fail to write, or run again.

#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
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
    // Clips finish in any order.
    const std::vector<std::vector<std::string>> milestones = {
        {"out/a"}, {"out/.done/a"}, {"out/.done/b", "out/.done/d"}};
    for (const std::vector<std::string>& files : milestones) {
      const pid_t process = start(job + " -o=out");
      for (const std::string& file : files) {
        wait_until_present(path(file), process);
      }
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

/// Has a job that is held part-way through a clip, by a frame that is a pipe.
class HeldJob : public Extract {
 protected:
  void SetUp() override {
    add_clip("clip", 6);
    save("clip", "list.txt");
    fs::rename(path("clip/4.png"), path("frame"));
    ASSERT_EQ(mkfifo(path("clip/4.png").c_str(), S_IRWXU), 0);
    process_ = start("list.txt -o=out -s=2 -a=farn -st=flo --stats");
    wait_until_present(path("out/clip/flow_p2_00001.flo"), process_);
    // Opening waits for the job, which then waits for bytes.
    pipe_.open(path("clip/4.png"));
    fs::copy_file(path("frame"), path("copy"));
    fs::rename(path("copy"), path("clip/4.png"));
  }

  pid_t process_ = 0;
  std::ofstream pipe_;
};

TEST_F(HeldJob, KeepsOtherJobsFromItsClip) {
  const Outcome second = run("list.txt -o=out -s=2 -a=farn -st=flo --stats");
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.errors, HasSubstr("'out/clip': another job is writing it"));

  pipe_ << io_test::contents_of(path("frame"));
  pipe_.close();
  EXPECT_EQ(wait_for(process_).status, 0);
  expect_success("list.txt -o=alone -s=2 -a=farn -st=flo --stats");
  EXPECT_TRUE(results("out") == results("alone"));
}

TEST_F(HeldJob, LeavesNoTemporariesAfterARunWithOtherOptions) {
  kill(process_, SIGTERM);
  ASSERT_EQ(wait_for(process_).status, -SIGTERM);
  const auto has_temporary = testing::Contains(testing::EndsWith(".tmp"));
  ASSERT_THAT(files_in("out"), has_temporary);
  save("", "out/clip/.haliflow-numbered-flow_p2_00002.flo.tmp");
  expect_success("list.txt -o=out -s=1 -a=farn -st=png");
  EXPECT_THAT(files_in("out"), testing::Not(has_temporary));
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
    EXPECT_THAT(results("out"), ElementsAre());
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

TEST_F(Extract, ANewMarkDoesNotReviveOldRecords) {
  add_clip("clip", 3);
  save("clip", "list.txt");
  expect_success("list.txt -o=out -a=farn -st=png -s=1");
  fs::remove_all(path("out/.done"));
  fs::remove_all(path("out/clip"));
  expect_success("list.txt -o=out -a=farn -st=png -s=2");
  expect_success("list.txt -o=out -a=farn -st=png -s=1");
  EXPECT_TRUE(fs::exists(path("out/clip/flow_00001.png")));
}

TEST_F(Extract, NoticesOtherContentOfTheSameSize) {
  add_clip("clip", 0);
  save("clip", "list.txt");
  const auto write_frame = [&](int index, int level) {
    write_image(path("clip/" + std::to_string(index) + ".npy"),
                make_image({128, 96}, [&](int, int y, int) { return y == 95 ? level : 0; }));
  };
  for (const int index : {0, 1, 2}) {
    write_frame(index, 1);
  }
  expect_success("list.txt -o=out -a=farn -st=csv -s=1");
  for (const int index : {0, 1, 2}) {
    write_frame(index, 2);
    EXPECT_THAT(expect_success("list.txt -o=out -a=farn -st=csv -s=1").errors,
                HasSubstr("clips to redo"));
  }
}

#ifdef HALIFLOW_WITH_JPEG

TEST_F(Extract, FramesLeaveDenseflowsMarkItsMeaning) {
  add_clip("clip", 3);
  save("clip", "list.txt");
  fs::create_directories(path("out/.done"));
  save("", "out/.done/clip");
  const auto expect_flow_skipped = [&] {
    EXPECT_THAT(expect_success("list.txt -o=out -s=1").errors, HasSubstr("unknown options"));
  };
  save("\x89PNG", "clip/3.png");
  EXPECT_EQ(run("list.txt -o=out").status, 1);
  expect_flow_skipped();
  fs::remove(path("clip/3.png"));
  EXPECT_THAT(expect_success("list.txt -o=out").output, HasSubstr("1 done"));
  EXPECT_THAT(expect_success("list.txt -o=out").output, HasSubstr("1 skipped"));
  expect_flow_skipped();

  save("denseflow's", "out/clip/flow_x_00000.jpg");
  EXPECT_THAT(expect_success("list.txt -o=out -s=1 -f").output, HasSubstr("1 done"));
  EXPECT_EQ(expect_success("list.txt -o=out -s=1").errors, "");
}

#endif

}  // namespace
}  // namespace haliflow::test
