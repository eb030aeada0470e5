#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "src/io/staged_file.h"
#include "src/io/writers.h"
#include "tests/io/support.h"

namespace haliflow::io_test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

using InputFiles = FolderTest;

TEST_F(InputFiles, SayWhyTheyCannotBeRead) {
  for (const Reader reader : {read_image, read_flow}) {
    EXPECT_THAT(file_error_of(path("gone"), [&] { reader(path("gone")); }),
                HasSubstr("No such file"));
    EXPECT_THAT(file_error_of(path(""), [&] { reader(path("")); }), HasSubstr("is a directory"));
    EXPECT_THAT(refusal("", reader), HasSubstr("empty"));
    EXPECT_THAT(refusal("GIF89a", reader), HasSubstr("unknown format"));
    file_error_of(path("two?lines"), [&] { reader(path("two\nlines")); });
  }
}

TEST_F(InputFiles, AreKnownByContent) {
  EXPECT_EQ(pixels_of(read_image(save("P2 1 1 255 7", "wrong.PNG"))), (Pixels{{1, 1}, {7}}));
}

TEST_F(InputFiles, MayBePipes) {
  ASSERT_EQ(mkfifo(path("pipe").c_str(), 0600), 0);
  const std::jthread writer([&] { std::ofstream(path("pipe")) << "P5 2 1 255\nAB"; });
  EXPECT_EQ(pixels_of(read_image(path("pipe"))), (Pixels{{2, 1}, {'A', 'B'}}));
}

/// Makes writes past `bytes` fail, as they do on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &previous_);
    const rlimit limit = {bytes, previous_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &previous_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit previous_{};
};

class OutputFiles : public FolderTest {
 protected:
  static std::string staging_error(const fs::path& target) {
    return file_error_of(target, [&] { const io::StagedFile file(target); });
  }

  const Image flow = image_of(random_pixels(flow_format(5, 4), 100));
};

TEST_F(OutputFiles, AppearOnlyWhenCommitted) {
  save("old", "flow.flo");
  io::StagedFile file(path("flow.flo"));
  EXPECT_THAT(file_names(), ElementsAre("flow.flo"));
  io::write_flow(file, flow);
  EXPECT_EQ(contents_of(path("flow.flo")), "old");
  file.commit();
  EXPECT_EQ(pixels_of(read_flow(path("flow.flo"))), pixels_of(flow));
  EXPECT_THAT(file_names(), ElementsAre("flow.flo"));
}

TEST_F(OutputFiles, LeaveNothingWhenTheSecondFails) {
  file_error_of(path("picture.png"), [&] {
    io::StagedFile first(path("flow.flo"));
    io::StagedFile second(path("picture.png"));
    io::write_flow(first, flow);
    io::write_image(second, flow);
  });
  EXPECT_THAT(file_names(), IsEmpty());
}

TEST_F(OutputFiles, RefuseABadTargetAtOnce) {
  fs::create_directory(path("folder.flo"));
  fs::create_symlink("loop.flo", path("loop.flo"));
  ASSERT_EQ(mkfifo(path("pipe.flo").c_str(), 0600), 0);
  EXPECT_THAT(staging_error(path("gone/flow.flo")), HasSubstr("No such file"));
  EXPECT_THAT(staging_error(path("pipe.flo/flow.flo")), HasSubstr("Not a directory"));
  EXPECT_THAT(staging_error(path("folder.flo")), HasSubstr("is a directory"));
  EXPECT_THAT(staging_error(path("loop.flo")), HasSubstr("symbolic links"));
  EXPECT_THAT(staging_error(path("pipe.flo")), HasSubstr("not a regular file"));
  EXPECT_THAT(staging_error(path(std::string(300, 'x'))), HasSubstr("too long"));
  EXPECT_THAT(staging_error(""), HasSubstr("cannot write"));
  EXPECT_THAT(file_names(), ElementsAre("folder.flo", "loop.flo", "pipe.flo"));
}

TEST_F(OutputFiles, DoNotReplaceAReadOnlyFile) {
  if (geteuid() == 0) {
    GTEST_SKIP() << "root may write any file";
  }
  fs::permissions(save("old", "flow.flo"), fs::perms::owner_read);
  EXPECT_THAT(staging_error(path("flow.flo")), HasSubstr("Permission denied"));
}

TEST_F(OutputFiles, HaveTheirExtensionsChecked) {
  EXPECT_NO_THROW(io::check_flow_extension("a.b/flow.NpY"));
  EXPECT_NO_THROW(io::check_image_extension("picture.PNG"));
  EXPECT_THAT(file_error_of("flow", [] { io::check_flow_extension("flow"); }), HasSubstr(".flo"));
  EXPECT_THAT(file_error_of("a.jpg", [] { io::check_image_extension("a.jpg"); }),
              HasSubstr(".png"));
  file_error_of(path("flow.txt"), [&] { write_flow(path("flow.txt"), flow); });
  EXPECT_THAT(file_names(), IsEmpty());
}

TEST_F(OutputFiles, KeepTheOldFileWhenTheDiskIsFull) {
  // The small flow fails when the file is closed, and the large one while it is written.
  for (const Image& field : {flow, image_of(random_pixels(flow_format(200, 200), 500))}) {
    for (const char* name : {"flow.flo", "flow.npy", "flow.png"}) {
      const fs::path target = save("old", name);
      const auto write = [&] {
        const FileSizeLimit limit(50);
        write_flow(target, field);
      };
      EXPECT_THAT(file_error_of(target, write), HasSubstr("too large"));
      EXPECT_EQ(contents_of(target), "old");
    }
  }
  EXPECT_THAT(file_names(), ElementsAre("flow.flo", "flow.npy", "flow.png"));
}

TEST_F(OutputFiles, CannotBeCommittedAfterAFailedWrite) {
  io::StagedFile file(path("flow.flo"));
  file_error_of(file.path(), [&] {
    const FileSizeLimit limit(50);
    io::write_flow(file, flow);
  });
  file_error_of(file.path(), [&] { file.commit(); });
  EXPECT_THAT(file_names(), IsEmpty());
}

TEST_F(OutputFiles, TakePermissionsFromTheUmaskOrTheOldFile) {
  fs::permissions(save("old", "old.flo"), fs::perms(0600));
  const mode_t previous = umask(027);
  write_flow(path("new.flo"), flow);
  write_flow(path("old.flo"), flow);
  umask(previous);
  EXPECT_EQ(fs::status(path("new.flo")).permissions(), fs::perms(0640));
  EXPECT_EQ(fs::status(path("old.flo")).permissions(), fs::perms(0600));
}

TEST_F(OutputFiles, AreWrittenThroughLinks) {
  fs::create_directory(path("store"));
  fs::create_symlink("store/link", path("flow.flo"));
  fs::create_symlink("data", path("store/link"));
  for (const char* target : {"missing", "present"}) {
    write_flow(path("flow.flo"), flow);
    EXPECT_TRUE(fs::is_symlink(path("flow.flo")) && fs::is_symlink(path("store/link"))) << target;
    EXPECT_EQ(pixels_of(read_flow(path("store/data"))), pixels_of(flow)) << target;
    EXPECT_THAT(file_names(), ElementsAre("flow.flo", "store", "store/data", "store/link"));
    save("old", "store/data");
  }
}

}  // namespace
}  // namespace haliflow::io_test
