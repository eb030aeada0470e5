// The ffmpeg command makes the videos, and says what their frames look like.

#include <cstdlib>

#include "tests/io/read_frames.h"

namespace haliflow::io_test {
namespace {

#ifdef HALIFLOW_WITH_FFMPEG

constexpr int kFrames = 12;

class VideoFile : public FolderTest {
 protected:
  void SetUp() override {
    if (std::system("command -v ffmpeg >/dev/null") != 0) {
      GTEST_SKIP() << "the ffmpeg command is not installed";
    }
  }

  void ffmpeg(const std::string& arguments) const {
    setenv("FOLDER", path("").c_str(), 1);
    ASSERT_EQ(std::system((R"(cd "$FOLDER" && ffmpeg -v error -y )" + arguments).c_str()), 0);
  }

  fs::path make(const std::string& name, const std::string& flags,
                const std::string& size = "64x48") const {
    ffmpeg("-f lavfi -i testsrc=size=" + size + " -frames:v " + std::to_string(kFrames) + " " +
           flags + " " + name);
    return path(name);
  }

  Frames expect_as_ffmpeg_shows(const fs::path& video) const {
    SCOPED_TRACE(video);
    fs::remove_all(path("shown"));
    fs::create_directory(path("shown"));
    ffmpeg("-i " + video.filename().string() +
           " -vsync passthrough -pix_fmt rgb24 -start_number 0 shown/%05d.png 2>/dev/null");
    testing::internal::CaptureStderr();
    Frames frames = read_frames(video);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_EQ(frames.error, "");
    EXPECT_TRUE(frames == read_frames(path("shown")));
    return frames;
  }
};

TEST_F(VideoFile, FollowsDepthRangeMatrixAndOddSizes) {
  expect_as_ffmpeg_shows(make("plain.mp4", "-pix_fmt yuv420p", "70x46"));
  EXPECT_EQ(FrameReader(path("plain.mp4")).count(), kFrames);
  expect_as_ffmpeg_shows(make("deep.mp4", "-pix_fmt yuv420p10le -colorspace bt709"));
  expect_as_ffmpeg_shows(make("full.mkv", "-c:v ffv1 -pix_fmt yuv420p -color_range pc", "65x33"));
  EXPECT_EQ(FrameReader(path("full.mkv")).count(), kFrames);
  expect_as_ffmpeg_shows(make("camera.avi", "-c:v mjpeg"));
  expect_as_ffmpeg_shows(make("grey.mkv", "-c:v ffv1 -pix_fmt gray"));
}

TEST_F(VideoFile, GivesEachFrameOnceAtAVariableRate) {
  const fs::path video = make("varying.mkv", "-vf 'setpts=N*N' -vsync passthrough");
  EXPECT_EQ(expect_as_ffmpeg_shows(video).pixels.size(), kFrames);
}

TEST_F(VideoFile, IsTurnedAndMirroredAsItsMatrixSays) {
  const std::string upright = contents_of(make("upright.mp4", ""));
  const Pixels stored = read_frames(path("upright.mp4")).pixels.at(0);
  const auto with_matrix = [&](int a, int b, int c, int d) {
    constexpr int kOne = 1 << 16;
    constexpr int kMatrixInTrackHeader = 44;
    const std::string matrix =
        bytes_of({a * kOne, b * kOne, 0, c * kOne, d * kOne}, std::endian::big);
    return save(std::string(upright).replace(upright.find("tkhd") + kMatrixInTrackHeader,
                                             matrix.size(), matrix),
                "turned.mp4");
  };
  int orientation = 1;
  for (const auto& [a, b, c, d] : std::vector<std::array<int, 4>>{{1, 0, 0, 1},
                                                                  {-1, 0, 0, 1},
                                                                  {-1, 0, 0, -1},
                                                                  {1, 0, 0, -1},
                                                                  {0, 1, 1, 0},
                                                                  {0, 1, -1, 0},
                                                                  {0, -1, -1, 0},
                                                                  {0, -1, 1, 0}}) {
    EXPECT_TRUE(read_frames(with_matrix(a, b, c, d)).pixels.at(0) ==
                as_displayed(stored, orientation))
        << orientation;
    ++orientation;
  }
  EXPECT_EQ(expect_as_ffmpeg_shows(with_matrix(0, 1, -1, 0)).pixels.at(0).format.width, 48);
}

TEST_F(VideoFile, ACutGivesTheFramesBeforeItAndThenAnError) {
  for (const fs::path& video : {make("whole.mp4", "-movflags faststart"), make("whole.mkv", ""),
                                make("whole.avi", "-c:v mpeg4")}) {
    const std::string bytes = contents_of(video);
    const Frames whole = read_frames(video);
    std::size_t most_frames = 0;
    for (std::size_t length = bytes.size() / 2; length < bytes.size(); length += 23) {
      SCOPED_TRACE(video.string() + " cut at " + std::to_string(length));
      const Frames cut = read_frames(save(bytes.substr(0, length)));
      ASSERT_TRUE(std::equal(cut.pixels.begin(), cut.pixels.end(), whole.pixels.begin()));
      ASSERT_TRUE(cut.pixels.size() == kFrames || !cut.error.empty());
      most_frames = std::max(most_frames, cut.error.empty() ? 0 : cut.pixels.size());
    }
    EXPECT_GT(most_frames, kFrames / 2) << video;
  }
}

TEST_F(VideoFile, ReportsDamageThatTheDecoderWouldHide) {
  for (const std::string codec : {"libx264", "mpeg4"}) {
    std::string bytes = contents_of(make("whole.mp4", "-vf noise=alls=40:allf=t -c:v " + codec));
    bytes.replace(bytes.size() / 3, 200, 200, '\xff');
    EXPECT_THAT(read_frames(save(bytes)).error, HasSubstr("damaged")) << codec;
  }
}

TEST_F(VideoFile, AClipCutFromALongerOneIsNotDamaged) {
  ffmpeg(
      "-f lavfi -i testsrc=size=64x48:duration=2 -pix_fmt yuv420p "
      "-x264-params open-gop=1:keyint=12:b-adapt=0:scenecut=0 long.mp4");
  ffmpeg("-ss 0.7 -i long.mp4 -t 0.9 -c copy part.mp4");
  expect_as_ffmpeg_shows(path("part.mp4"));

  constexpr int kTransportPacket = 188;
  const std::string broadcast = contents_of(make("whole.ts", "-g 4"));
  const Frames joined_late =
      expect_as_ffmpeg_shows(save(broadcast.substr(10 * kTransportPacket), "part.ts"));
  EXPECT_EQ(joined_late.pixels.size(), kFrames - 4);
}

TEST_F(VideoFile, JoinedTransportStreamsAreWholeButALostFrameIsNot) {
  for (const std::string codec : {"-c:v libx264 -g 4", "-c:v mpeg2video -g 4"}) {
    const std::string first = contents_of(make("first.ts", codec));
    // The clock starts over, goes on, or is another.
    for (const char* offset : {"0", "0.48", "3600"}) {
      SCOPED_TRACE(codec + " at " + offset);
      const std::string second =
          contents_of(make("second.ts", codec + " -output_ts_offset " + offset));
      const Frames joined = read_frames(save(first + second, "joined.ts"));
      EXPECT_EQ(joined.error, "");
      EXPECT_EQ(joined.pixels.size(), 2 * kFrames);
    }
  }
  // Key frames alone, so that the decoder misses nothing.
  const std::string whole = contents_of(make("whole.ts", "-c:v libx264 -g 1"));
  const auto next_frame = [&](std::size_t at) { return whole.find("\x47\x41\x00"s, at + 1); };
  const std::size_t lost = next_frame(whole.size() / 2);
  EXPECT_THAT(read_frames(save(whole.substr(0, lost) + whole.substr(next_frame(lost)))).error,
              HasSubstr("damaged"));
}

TEST_F(VideoFile, ReadsFoldersOfBmpFrames) {
  for (const std::string format : {"bgr24", "bgra", "gray"}) {
    fs::create_directory(path(format));
    make(format + "/%d.bmp", "-pix_fmt " + format, "33x7");
    ffmpeg("-i " + format + "/%d.bmp -pix_fmt rgb24 %d.png");
    const Frames frames = read_frames(path(format));
    EXPECT_EQ(frames.pixels.size(), kFrames);
    EXPECT_TRUE(frames == read_frames(path(""))) << format;
  }
  expect_survives_damage(contents_of(path("bgr24/1.bmp")));
}

TEST_F(VideoFile, ReadsAnimatedPngAndMotionJpeg) {
  EXPECT_EQ(read_frames(make("clip.png", "-f apng")).pixels.size(), kFrames);
  EXPECT_EQ(read_frames(make("clip.mjpeg", "")).pixels.size(), kFrames);
}

TEST_F(VideoFile, RefusesWhatHoldsNoVideo) {
  ffmpeg("-f lavfi -i sine=duration=0.1 sound.wav");
  EXPECT_THAT(read_frames(path("sound.wav")).error, HasSubstr("no video stream"));
  EXPECT_THAT(read_frames(save("")).error, HasSubstr("empty"));
  EXPECT_THAT(read_frames(save(std::string(4000, 'a'), "notes.nfo")).error, HasSubstr("invalid"));
}

TEST_F(VideoFile, OpensNothingButTheFile) {
  const std::string url = "file:" + make("real.ts", "").string();
  EXPECT_THAT(read_frames(url).error, HasSubstr("No such file"));
  const fs::path folder_before = fs::current_path();
  fs::current_path(path(""));
  for (const std::string& playlist :
       {"ffconcat version 1.0\nfile real.ts\n"s,
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + url + "\n#EXT-X-ENDLIST\n"}) {
    const Frames frames = read_frames(save(playlist, "list.m3u8"));
    EXPECT_TRUE(frames.pixels.empty());
    EXPECT_NE(frames.error, "");
  }
  fs::current_path(folder_before);
  fs::rename(path("real.ts"), path("pipe:%d é.ts"));
  EXPECT_EQ(read_frames(path("pipe:%d é.ts")).pixels.size(), kFrames);
}

#else

using VideoFile = FolderTest;

TEST_F(VideoFile, NamesTheOptionThatLeftItOut) {
  EXPECT_THAT(read_frames(save("video")).error, HasSubstr("HALIFLOW_WITH_FFMPEG"));
}

#endif

}  // namespace
}  // namespace haliflow::io_test
