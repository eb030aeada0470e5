#pragma once

#include <sys/wait.h>

#include <map>

#include "tests/io/support.h"

namespace haliflow::test {

struct Outcome {
  int status = 0;
  std::string output;
  std::string errors;
};

/// Runs the program that is built beside this one.
class CommandTest : public io_test::FolderTest {
 protected:
  static std::filesystem::path this_program() {
    return std::filesystem::read_symlink("/proc/self/exe");
  }

  /// `arguments` are for the shell, in the test's folder. A signal gives a negative status.
  Outcome run(const std::string& arguments) const {
    setenv("HALIFLOW", program_.c_str(), 1);
    setenv("FOLDER", path("").c_str(), 1);
    const int status = std::system(
        (R"(cd "$FOLDER" && )" + environment_ + R"( "$HALIFLOW" )" + arguments + " >.out 2>.err")
            .c_str());
    Outcome outcome{WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
                    io_test::contents_of(path(".out")), io_test::contents_of(path(".err"))};
    std::filesystem::remove(path(".out"));
    std::filesystem::remove(path(".err"));
    return outcome;
  }

  /// One line that has `cause`, and every file as it was.
  void expect_failure(const std::string& arguments, int status, const std::string& cause) const {
    SCOPED_TRACE(arguments);
    save("old flow", "old.flo");
    const auto snapshot = [&] {
      std::map<std::string, std::string> files;
      for (const std::string& name : file_names()) {
        files[name] = io_test::contents_of(path(name));
      }
      return files;
    };
    const auto before = snapshot();
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, status);
    EXPECT_THAT(outcome.errors, testing::MatchesRegex("haliflow: [^\n]*\n"));
    EXPECT_THAT(outcome.errors, testing::HasSubstr(cause));
    EXPECT_TRUE(snapshot() == before);
  }

  std::filesystem::path program_ = this_program().parent_path() / "haliflow";
  /// What the shell reads before the program's name.
  std::string environment_;
};

}  // namespace haliflow::test
