// Which files `haliflow extract` may replace.

#include "tests/extract/fixture.h"

namespace haliflow::test {
namespace {

namespace fs = std::filesystem;

class ExtractOverFiles : public Extract {
 protected:
  void expect_refusal(const std::string& arguments, const std::string& cause) const {
    const Tree before = results("out");
    const Outcome result = run(arguments + " -o=out -a=farn -f");
    EXPECT_EQ(result.status, 1) << arguments;
    EXPECT_THAT(result.errors, HasSubstr(cause));
    EXPECT_TRUE(results("out") == before) << arguments;
  }
};

TEST_F(ExtractOverFiles, KeepsTheResultsOfAnotherSource) {
  add_clip("clip_1.5", 4);
  add_clip("clip_1.7", 2);
  add_clip("other/clip_1.5", 4);
  expect_success("clip_1.5 -o=out -a=farn -s=1 -st=png");
  for (const std::string source : {"clip_1.7", "other/clip_1.5"}) {
    expect_refusal(source + " -s=1 -st=png", "'out/clip_1/flow_00000.png' is in the way");
  }
  fs::rename(path("clip_1.5"), path("clip_1.moved"));
  expect_success("clip_1.moved -o=out -a=farn -s=1 -st=png");
  fs::remove_all(path("out/clip_1"));
  expect_success("clip_1.7 -o=out -a=farn -s=1 -st=png");
}

TEST_F(ExtractOverFiles, KeepsTheUsersFiles) {
  add_clip("clip", 2);
  add_clip("out/clip", 0);
  for (const auto& [file, flags] : std::vector<std::pair<std::string, std::string>>{
#ifdef HALIFLOW_WITH_JPEG
           {"out/clip/img_00002.jpg", " -s=0"},
#endif
#ifdef HALIFLOW_WITH_HDF5
           {"out/clip_p2.h5", " -s=2 -st=h5"},
#endif
           {"out/clip/flow_00000.flo", " -s=1 -st=flo"},
           {"out/clip.csv", " -s=1 -st=png --stats"}}) {
    save("mine", file);
    expect_refusal("clip" + flags, "'" + file + "' is in the way");
  }
  expect_success("clip -o=out -a=farn -s=1 -st=png");
}

TEST_F(ExtractOverFiles, KeepsFilesThatTheSourceLinksTo) {
  add_clip("clip", 3);
  expect_success("clip -o=out -a=farn -s=1 -st=png");
  fs::remove(path("clip/2.png"));
  fs::create_symlink("../out/clip/flow_00001.png", path("clip/2.png"));
  expect_refusal("clip -s=1 -st=png", "the output would overwrite it");
}

}  // namespace
}  // namespace haliflow::test
