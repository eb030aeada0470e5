#include "tests/extract/fixture.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/devices.h"
#include "tools/scenes/scene.h"

namespace haliflow::test {

namespace fs = std::filesystem;

std::vector<Image> Extract::add_clip(const std::string& folder, int frames, int width, int height) {
  fs::create_directories(path(folder));
  std::vector<Image> images;
  ++seed_;
  for (int i = 0; i < frames; ++i) {
    const scenes::Motion motion{0.5 * i + 0.1 * i * i, -0.4 * i, 0.02 * i};
    images.push_back(
        scenes::render({.width = width, .height = height, .background = motion, .seed = seed_})
            .second);
    write_image(path(folder) / (std::to_string(i) + ".png"), images.back());
  }
  return images;
}

pid_t Extract::start(const std::string& arguments, const std::string& prelude) const {
  const std::string program = fs::read_symlink("/proc/self/exe").parent_path() / "denseflow";
  const std::string folder = path("");
  const std::string script = R"(cd "$1" && )" + prelude + R"( && exec "$0" --device )" +
                             device_name_ + " " + arguments + " >.out 2>.err";
  std::array<const char*, 6> words = {"sh", "-c", script.c_str(), program.c_str(), folder.c_str()};
  pid_t process = 0;
  if (posix_spawnp(&process, "sh", nullptr, nullptr, const_cast<char**>(words.data()), environ) !=
      0) {
    throw std::runtime_error("cannot start a shell");
  }
  return process;
}

Outcome Extract::wait_for(pid_t process) const {
  int status = 0;
  waitpid(process, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          io_test::contents_of(path(".out")), io_test::contents_of(path(".err"))};
}

Outcome Extract::expect_success(const std::string& arguments) const {
  Outcome result = run(arguments);
  EXPECT_EQ(result.status, 0) << arguments << '\n' << result.errors;
  return result;
}

Extract::Tree Extract::tree(const std::string& folder) const {
  Tree files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path(folder))) {
    if (entry.is_regular_file()) {
      files[entry.path().lexically_relative(path(folder))] = io_test::contents_of(entry);
    }
  }
  return files;
}

Extract::Tree Extract::results(const std::string& root) const {
  Tree files = tree(root);
  std::erase_if(files, [](const auto& file) {
    return file.first.starts_with(".haliflow/") && !file.first.ends_with(".tmp");
  });
  return files;
}

std::vector<std::string> Extract::files_in(const std::string& folder) const {
  std::vector<std::string> names;
  for (const auto& file : tree(folder)) {
    names.push_back(file.first);
  }
  return names;
}

void ExtractOnDevice::SetUp() {
  device_name_ = GetParam();
  if (device_name_ != "cpu" && Device::best().location().is_host()) {
    GTEST_SKIP() << "there is no usable GPU";
  }
}

RUN_ON_EACH_DEVICE(ExtractOnDevice);

}  // namespace haliflow::test
