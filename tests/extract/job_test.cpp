// Lists, failures and threads in `haliflow extract`.

#include "src/extract/job.h"

#include "tests/extract/fixture.h"

namespace haliflow::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

const std::string kFlow = " -a=farn -s=1 -st=png ";

TEST_F(Extract, ReadsListsAsPeopleSaveThem) {
  add_clip("my clips/café 1", 2);
  add_clip("b/two", 2);
  save("my clips/café 1\nb/two\n", "clean.txt");
  save("\xEF\xBB\xBF my clips/café 1 \r\n\r\n\t\r\nb/two/\r./b/two", "list.TXT");
  expect_success("clean.txt -o=clean -cf" + kFlow);
  EXPECT_THAT(expect_success("list.TXT -o=out -cf -v" + kFlow).output,
              HasSubstr("done b/two: 1 pairs"));
  EXPECT_TRUE(tree("out") == tree("clean"));
  EXPECT_EQ(tree("out/.done"), (Tree{{"b/two", ""}, {"my clips/café 1", ""}}));
  EXPECT_THAT(files_in("out/my clips"), ElementsAre("café 1/flow_00000.png"));
}

TEST_F(Extract, RefusesBadListsBeforeAnyWork) {
  add_clip("a/clip", 2);
  const auto expect_refusal = [&](const std::string& list, const std::string& flags,
                                  const std::string& cause) {
    save(list, "list.txt");
    const Outcome result = run("list.txt -o=out" + kFlow + flags);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, testing::MatchesRegex("haliflow: [^\n]*" + cause + "[^\n]*\n"));
    EXPECT_FALSE(fs::exists(path("out")));
  };
  expect_refusal("a/clip\nb/clip.mp4", "--shard 0/2", "b/clip.mp4.*share.*a/clip");
  expect_refusal("a/clip\nb/a/clip.mp4", "-cf", "share the output folder 'a/clip'");
  expect_refusal("a/clip\n...mp4", "", "cannot be that of an output folder");
  expect_refusal("a/clip\n.done.mp4", "", "cannot be that of an output folder");
  expect_refusal("\xFF\xFEx\0\n\0"s, "", "UTF-16");
  expect_refusal("\r\n", "", "no clips");
}

TEST_F(Extract, MisuseHasStatusTwo) {
  add_clip("clip", 2);
  for (const auto& [flags, cause] : std::vector<std::pair<std::string, std::string>>{
           {"-a=nv", "nv is NVIDIA's"},
           {"-a=dis", "dis"},
           {"-b=0", "bound is 0"},
           {"-s= -v", "not a whole number"},
           {"-s=1.5", "1.5"},
           {"-ns=9 -nw=9", "newShort"},
           {"-nh=-1", "newHeight"},
           {"-st=gif", "gif"},
           {"-st=flo", "step is 0"},
           {"--stats", "step is 0"},
           {"--shard 2/2", "2/2"},
           {"-o=", "empty"},
           {"-a=farn --tau 1", "not an option of farneback"},
           {"-a=farn --method brox", "excludes"}}) {
    const Outcome result = run("clip " + flags);
    EXPECT_EQ(result.status, 2) << flags;
    EXPECT_THAT(result.errors, HasSubstr(cause));
  }
  EXPECT_EQ(files_in("clip").size(), 2);
}

TEST_F(Extract, ShardsTogetherMakeTheWholeJob) {
  for (const char* name : {"a", "b", "c"}) {
    add_clip(name, 2);
  }
  save("a\nb\nc", "list.txt");
  expect_success("list.txt -o=whole" + kFlow);
  expect_success("list.txt -o=out --shard 0/2" + kFlow);
  EXPECT_THAT(files_in("out/.done"), ElementsAre("a", "c"));
  expect_success("list.txt -o=out --shard 1/2" + kFlow);
  expect_success("list.txt -o=out --shard 8/9" + kFlow);
  EXPECT_TRUE(tree("out") == tree("whole"));
}

TEST_P(ExtractOnDevice, ReportsBadClipsAndGoesOn) {
  add_clip("empty", 0);
  add_clip("single", 1);
  add_clip("cut", 9);
  save("\x89PNG", "cut/3.png");
  save("\x89PNG", "cut/5.png");
  add_clip("mixed", 3);
  add_clip("mixed", 2, 20, 20);
  add_clip("good", 2);
  save("", "void.mp4");
  save("empty\nsingle\ncut\nmissing\x1b\nmixed\nvoid.mp4\ngood", "list.txt");
  const Outcome result = run("list.txt -o=out --stats --threads 12" + kFlow);
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.output, HasSubstr("2 done, 0 skipped, 5 failed; 4 pairs"));
  for (const char* cause :
       {"'empty': the folder has no frames", "'cut/3.png'", "'missing?': No such file",
        "'mixed/2.png' is 48x32", "'void.mp4': the file is empty", "5 clips failed"}) {
    EXPECT_THAT(result.errors, HasSubstr(cause));
  }
  fs::remove_all(path("out/.haliflow"));
  EXPECT_THAT(files_in("out"),
              ElementsAre(".done/good", ".done/single", "cut/flow_00000.png", "cut/flow_00001.png",
                          "good.csv", "good/flow_00000.png", "mixed/flow_00000.png", "single.csv"));
}

TEST_F(Extract, PutsFlowAmongTheFramesButNeverOverThem) {
  add_clip("clip", 3);
  expect_success("clip" + kFlow);
  const Tree once = tree("clip");
  EXPECT_EQ(once.size(), 5);
  expect_success("clip" + kFlow);
  EXPECT_THAT(run("clip -s=0").errors, HasSubstr("overwrite"));
  EXPECT_TRUE(tree("clip") == once);

  for (const char* frame : {"clip/0.png", "clip/1.png", "clip/2.png"}) {
    fs::remove(path(frame));
  }
  EXPECT_THAT(run("clip" + kFlow).errors, HasSubstr("overwrite"));
}

TEST_F(Extract, NamesTheImagesThatItLeavesOut) {
  write_image(path("clip/cover.png"), add_clip("clip", 2).front());
  const Outcome result = expect_success("clip -o=out" + kFlow);
  EXPECT_THAT(result.errors, testing::ContainsRegex("left out.*clip/cover.png"));
  EXPECT_THAT(files_in("out/clip"), ElementsAre("flow_00000.png"));
}

TEST_P(ExtractOnDevice, ThreadsAndDevicesDoNotChangeTheBytes) {
  std::vector<extract::Clip> clips;
  extract::Job job;
  job.settings.step = -2;
  job.settings.new_short = 24;
  job.settings.save_type = extract::SaveType::flo;
  job.settings.statistics = true;
  job.settings.flow = TvL1Options::fast();
  for (int i = 0; i < 20; ++i) {
    const std::string name = std::to_string(i);
    add_clip(name, i == 19 ? 42 : 5, 20 + 3 * i, 17 + i);
    clips.push_back({path(name), name});
  }
  const auto files_from = [&](const std::vector<Device>& devices, int workers) {
    const std::string root = "out" + std::to_string(workers);
    job.root = path(root);
    Tally tally;
    extract::Runner(job, devices, workers).run(clips, tally);
    EXPECT_THAT(tally.failures, testing::IsEmpty());
    EXPECT_EQ(tally.written, 19 * 3 + 40);
    EXPECT_DOUBLE_EQ(tally.share, 1);
    return tree(root);
  };
  const Tree serial = files_from({device()}, 1);
  EXPECT_TRUE(files_from({device()}, 32) == serial);
  EXPECT_TRUE(files_from({device(), device(), device()}, 3) == serial);
}

}  // namespace
}  // namespace haliflow::test
