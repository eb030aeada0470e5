#include "tools/command/superres.h"

#include <deque>
#include <exception>
#include <filesystem>
#include <future>
#include <iostream>
#include <memory>

#include "haliflow/haliflow.h"
#include "runtime/backend.h"
#include "src/io/fault.h"
#include "tools/command/files.h"
#include "tools/command/method_flags.h"
#include "tools/command/option_flags.h"
#include "tools/command/program.h"
#include "tools/command/progress.h"

namespace haliflow::command {
namespace {

namespace fs = std::filesystem;

std::vector<Flag<BtvL1Options>> btvl1_flags() {
  using O = BtvL1Options;
  return {{"--scale", &O::scale, "From 2 to 8; 4 in every preset"},
          {"--iterations", &O::iterations, "Steps of the descent"},
          {"--tau", &O::tau, "Their size, in grey levels"},
          {"--lambda", &O::lambda, "Weight of the prior; larger is smoother"},
          {"--alpha", &O::alpha, "Its decay with distance"},
          {"--kernel-size", &O::kernel_size, "Side of its neighbourhood"},
          {"--blur-size", &O::blur_size, "Taps of the lens's blur; 1 for a sharp lens"},
          {"--blur-sigma", &O::blur_sigma, "Its width, in pixels of the result"},
          {"--radius", &O::radius, "Frames on each side that contribute"},
          {"--full-scale", &O::full_scale, kFullScale}};
}

struct SuperresFlags {
  Path input;
  Path output;
  std::optional<std::string> flow_method;
  std::string flow_preset = "default";
  OptionValues options;
  DeviceFlags device;
};

/// Writes results in the order of their frames. Encoding takes much longer than a GPU takes to
/// compute, so it runs on a few threads.
class ResultFiles {
 public:
  ResultFiles(fs::path folder, int threads)
      : folder_(std::move(folder)), threads_(threads > 0 ? threads : runtime::available_cores()) {
    std::error_code error;
    if (fs::create_directories(folder_, error); error) {
      throw io::file_error("make", folder_, error.message());
    }
  }

  void expect(const Frame& frame) {
    waiting_.push_back(frame.name + (frame.image.type() == SampleType::f32 ? ".npy" : ".png"));
  }

  void write(const Image& result) {
    finish(threads_ - 1);
    writing_.push_back(std::async(std::launch::async, [result, path = folder_ / waiting_.front()] {
      write_image(path, result);
    }));
    waiting_.pop_front();
  }

  /// Waits until at most `unfinished` files are being written.
  void finish(int unfinished = 0) {
    for (; std::ssize(writing_) > unfinished; writing_.pop_front()) {
      writing_.front().get();
    }
  }

 private:
  fs::path folder_;
  int threads_;
  std::deque<std::string> waiting_;
  std::deque<std::future<void>> writing_;
};

/// Returns false after the last frame.
bool push_next(FrameReader& reader, BtvL1& solver, ResultFiles& files) {
  const std::optional<Frame> frame = reader.next();
  if (frame) {
    try {
      solver.push(frame->image);
    } catch (const InvalidArgument& error) {
      throw FileError(frame->description + ": " + error.what());
    }
    files.expect(*frame);
  }
  return frame.has_value();
}

void run_superres(const SuperresFlags& flags) {
  const auto options =
      flags.options.chosen<BtvL1Options>(btvl1_flags(), "superres", [&](BtvL1Options& preset) {
        if (flags.flow_method) {
          preset.flow = flow_preset(*flags.flow_method, flags.flow_preset);
        }
      });
  if (std::error_code missing; fs::equivalent(flags.input, flags.output, missing)) {
    throw CLI::ValidationError(flags.output + " is the input, and would be overwritten");
  }
  BtvL1 solver(flags.device.open(), options);
  FrameReader reader(flags.input);
  for (const fs::path& stray : reader.strays()) {
    std::cerr << "haliflow: '" << io::on_one_line(stray) << "' has no number, and is left out\n";
  }
  ResultFiles files(flags.output, flags.device.threads);
  Progress progress("frames");

  // The frames before a bad one still get their results.
  std::exception_ptr bad_frame;
  std::int64_t done = 0;
  for (bool goes_on = true; goes_on;) {
    try {
      goes_on = push_next(reader, solver, files);
    } catch (const FileError&) {
      bad_frame = std::current_exception();
      goes_on = false;
    }
    if (!goes_on) {
      solver.flush();
    }
    while (const std::optional<Image> result = solver.pull()) {
      files.write(*result);
      const auto count = reader.count();
      ++done;
      progress.show(done,
                    count ? std::optional(static_cast<double>(done) / static_cast<double>(*count))
                          : std::nullopt);
    }
  }
  files.finish();
  if (bad_frame) {
    std::rethrow_exception(bad_frame);
  }
}

}  // namespace

void add_superres_command(CLI::App& app) {
  const auto flags = std::make_shared<SuperresFlags>();
  CLI::App& superres =
      *app.add_subcommand("superres", "Enlarge a clip, with detail from its neighbouring frames");
  superres.add_option("INPUT", flags->input, "A video, a folder of frames or a multi-page TIFF")
      ->required();
  superres.add_option("-o,--output", flags->output, "The folder for a PNG of each frame")
      ->required();
  CLI::Option* method =
      superres.add_option("--flow-method", flags->flow_method,
                          "tvl1, farneback or brox, in place of the preset's flow");
  superres.add_option("--flow-preset", flags->flow_preset, "That method's preset")->needs(method);
  flags->options.add_to(superres, btvl1_flags());
  flags->device.add_to(superres);
  superres.callback([flags] { run_superres(*flags); });
}

}  // namespace haliflow::command
