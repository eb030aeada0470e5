#pragma once

#include <sys/types.h>

#include <map>
#include <string>
#include <vector>

#include "src/extract/job.h"
#include "tests/command/fixture.h"

namespace haliflow::test {

using testing::ElementsAre;
using testing::HasSubstr;

struct Tally : extract::Observer {
  void progressed(std::int64_t now_written, double now_share) override {
    written = now_written;
    share = std::max(share, now_share);
  }
  void finished(const extract::Clip& /*clip*/, std::int64_t /*written*/) override {}
  void left_out(const extract::Clip& /*clip*/, const std::filesystem::path& /*stray*/) override {}
  void failed(const extract::Clip& /*clip*/, const std::string& cause) override {
    failures.push_back(cause);
  }

  std::int64_t written = 0;
  double share = 0;
  std::vector<std::string> failures;
};

/// Runs `denseflow`, as built beside this program, in a folder of generated clips.
class Extract : public io_test::FolderTest {
 protected:
  /// The bytes of each file, hidden ones too, by its path.
  using Tree = std::map<std::string, std::string>;

  /// Writes 0.png, 1.png, ... of a scene that speeds up, and returns them.
  std::vector<Image> add_clip(const std::string& folder, int frames, int width = 48,
                              int height = 32);

  /// `arguments` and `prelude` are for the shell.
  pid_t start(const std::string& arguments, const std::string& prelude = "true") const;
  Outcome wait_for(pid_t process) const;
  Outcome run(const std::string& arguments) const { return wait_for(start(arguments)); }
  Outcome expect_success(const std::string& arguments) const;

  Tree tree(const std::string& folder) const;
  std::vector<std::string> files_in(const std::string& folder) const;
  /// `tree` of an output root, without the records and locks.
  Tree results(const std::string& root) const;

  std::string device_name_ = "cpu";

 private:
  unsigned seed_ = 0;
};

/// The same, on the device that the parameter names.
class ExtractOnDevice : public Extract, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override;
  Device device() const { return Device::named(device_name_); }
};

}  // namespace haliflow::test
