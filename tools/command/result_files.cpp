#include "tools/command/result_files.h"

#include <CLI/Error.hpp>
#include <set>
#include <utility>

#include "haliflow/io.h"
#include "runtime/backend.h"
#include "src/extract/folders.h"
#include "src/io/frame_folder.h"

namespace haliflow::command {

namespace fs = std::filesystem;

void spare_inputs(const fs::path& input, const fs::path& output) {
  std::error_code missing;
  if (fs::equivalent(input, output, missing)) {
    throw CLI::ValidationError(output.string() + " is the input, and would be overwritten");
  }
  const bool is_folder = fs::is_directory(input, missing);
  std::set<fs::path> inputs = {fs::canonical(input, missing)};
  std::set<fs::path> names;
  if (is_folder) {
    for (const fs::path name :
         io::naming_file("read", input, [&] { return io::frame_names(input); }).frames) {
      inputs.insert(fs::canonical(input / name, missing));
      names.insert(name.stem());
    }
  }
  for (const fs::path& file : fs::directory_iterator(output, missing)) {
    const std::string stem = file.stem();
    const bool is_named_as_result =
        (file.extension() == ".png" || file.extension() == ".npy") &&
        (is_folder ? names.contains(stem)
                   : stem.find_first_not_of("0123456789") == std::string::npos);
    if (is_named_as_result && fs::exists(file, missing) &&
        inputs.contains(fs::canonical(file, missing))) {
      throw CLI::ValidationError(io::on_one_line(file) + " is an input, and would be overwritten");
    }
  }
}

ResultFiles::ResultFiles(fs::path folder, int threads)
    : folder_(std::move(folder)), threads_(threads > 0 ? threads : runtime::available_cores()) {
  extract::make_folder(folder_);
}

void ResultFiles::expect(const Frame& frame) {
  waiting_.push_back(frame.name + (frame.image.type() == SampleType::f32 ? ".npy" : ".png"));
}

void ResultFiles::write(const Image& result) {
  finish(threads_ - 1);
  writing_.push_back(std::async(std::launch::async, [result, path = folder_ / waiting_.front()] {
    write_image(path, result);
  }));
  waiting_.pop_front();
}

void ResultFiles::finish(int unfinished) {
  for (; std::ssize(writing_) > unfinished; writing_.pop_front()) {
    writing_.front().get();
  }
}

}  // namespace haliflow::command
