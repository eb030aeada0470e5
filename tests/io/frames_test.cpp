#include "tests/io/read_frames.h"

namespace haliflow::io_test {
namespace {

using testing::ElementsAre;

class FrameFolder : public FolderTest {
 protected:
  Pixels add(const std::string& name, const ImageFormat& format = {4, 3}) {
    Pixels pixels = random_pixels(format, 255, ++seed_);
    write_image(path(name), image_of(pixels));
    return pixels;
  }

 private:
  unsigned seed_ = 0;
};

TEST_F(FrameFolder, GivesImagesInNaturalOrder) {
  const Frames expected = {{add("f1.png"), add("F2.PNG"), add("f009.npy", {4, 3, u16, rgb}),
                            add("f10.png"), add("f10 é.png"), add("f100000000000000000000.png")},
                           {"f1", "F2", "f009", "f10", "f10 é", "f100000000000000000000"},
                           ""};
  EXPECT_EQ(read_frames(path("")), expected);
  EXPECT_EQ(FrameReader(path("")).count(), 6);
}

TEST_F(FrameFolder, ALoneImageIsAClipAtItsFullDepth) {
  for (const char* name : {"deep.png", "deep.npy"}) {
    const Frames expected = {{add(name, {4, 3, u16})}, {"deep"}, ""};
    EXPECT_EQ(read_frames(path(name)), expected);
  }
}

TEST_F(FrameFolder, IgnoresStrayFiles) {
  for (const char* stray : {"Thumbs.db", "._1.png", "notes.txt", "png"}) {
    save("stray", stray);
  }
  fs::create_directory(path("folder.png"));
  EXPECT_THAT(read_frames(path("")).error, HasSubstr("no frames"));

  add("flow_00000.png");
  EXPECT_THAT(read_frames(path("")).names, ElementsAre("flow_00000"));
  add("flow_x_m2_00002.png");
  add("img_00000.png");
  EXPECT_THAT(read_frames(path("")).names, ElementsAre("img_00000"));
}

TEST_F(FrameFolder, LeavesOutImagesWithoutANumberAmongNumberedFrames) {
  for (const char* name : {"cover.png", "labels.npy", "shot.png", "shot 2.png", "shot 3.npy"}) {
    add(name);
  }
  EXPECT_EQ(read_frames(path("")).names.size(), 5);
  EXPECT_THAT(FrameReader(path("")).strays(), ElementsAre());
  add("take 4.png");
  EXPECT_THAT(read_frames(path("")).names, ElementsAre("shot", "shot 2", "shot 3", "take 4"));
  EXPECT_THAT(FrameReader(path("")).strays(), ElementsAre(path("cover.png"), path("labels.npy")));
}

TEST_F(FrameFolder, GivesTheFramesBeforeABadOne) {
  const std::vector good = {add("1.png"), add("2.png")};
  add("4.png");
  const auto expect_stop = [&](const std::string& cause) {
    const Frames frames = read_frames(path(""));
    EXPECT_EQ(frames.pixels, good);
    EXPECT_THAT(frames.error, testing::ContainsRegex("3.png.*" + cause));
    fs::remove(path("3.png"));
  };
  add("3.png", {5, 3});
  expect_stop("5x3, but the first frame is 4x3");
  save(contents_of(path("1.png")).substr(0, 50), "3.png");
  expect_stop("truncated");
  fs::create_symlink("nowhere", path("3.png"));
  expect_stop("No such file");
}

TEST_F(FrameFolder, RefusesOneFrameInTwoFormats) {
  add("1.png");
  add("1.npy");
  EXPECT_THAT(read_frames(path("")).error, HasSubstr("1.npy and 1.png"));
}

TEST_F(FrameFolder, DeferredFramesCanBeReadInAnyOrder) {
  const std::vector pixels = {add("1.png"), add("2.png"), add("3.png")};
  std::vector<FrameReader::Deferred> deferred;
  for (FrameReader reader(path("")); auto read = reader.defer_next();) {
    deferred.push_back(read);
  }
  ASSERT_EQ(deferred.size(), 3);
  for (const int index : {2, 0, 1}) {
    EXPECT_EQ(pixels_of(deferred[index]().image), pixels[index]);
  }
}

}  // namespace
}  // namespace haliflow::io_test
