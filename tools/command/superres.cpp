#include "tools/command/superres.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <exception>
#include <filesystem>
#include <future>
#include <iostream>
#include <memory>
#include <set>

#include "haliflow/haliflow.h"
#include "runtime/backend.h"
#include "src/io/fault.h"
#include "src/io/frame_folder.h"
#include "tools/command/files.h"
#include "tools/command/method_flags.h"
#include "tools/command/option_flags.h"
#include "tools/command/program.h"
#include "tools/command/progress.h"

namespace haliflow::command {
namespace {

namespace fs = std::filesystem;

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

/// Throws CLI::ValidationError if a result could replace an input, by any link.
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

/// With grey repeated as colour, and an opaque alpha.
Image widened(const Image& image, Channels channels) {
  Image wide({image.width(), image.height(), image.type(), channels});
  const bool is_grey = image.channels() == Channels::grey;
  const int bytes = byte_count(image.type());
  constexpr float kOpaqueFloat = 1;
  constexpr std::uint16_t kOpaqueInteger = 0xffff;
  const void* opaque =
      image.type() == SampleType::f32 ? static_cast<const void*>(&kOpaqueFloat) : &kOpaqueInteger;
  for (int channel = 0; channel < channel_count(channels); ++channel) {
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) {
        std::memcpy(wide.address(x, y, channel),
                    channel == 3 ? opaque : image.address(x, y, is_grey ? 0 : channel), bytes);
      }
    }
  }
  return wide;
}

/// Takes frames through the solver to their files.
class Enlargement {
 public:
  Enlargement(BtvL1& solver, ResultFiles& files, FrameReader& reader)
      : solver_(solver), files_(files), reader_(reader), format_(reader.format()) {}

  /// Returns what is wrong with a bad frame, if one ends the run. Those before it get their
  /// results.
  std::exception_ptr run() {
    while (const std::optional<Frame> frame = next_frame()) {
      if (!push(*frame)) {
        break;
      }
      files_.expect(*frame);
      write_results();
    }
    end_clip();
    return bad_frame_;
  }

 private:
  std::optional<Frame> next_frame() {
    try {
      return reader_.next();
    } catch (const FileError&) {
      bad_frame_ = std::current_exception();
      return std::nullopt;
    }
  }

  /// Programs save a frame with as few channels as it needs. So one with fewer than its clip is
  /// widened, and one with more begins a new clip.
  bool push(const Frame& frame) {
    const Image& image = frame.image;
    const bool may_adapt = image.type() == format_.type && image.channels() != Channels::uv;
    const int extra_channels =
        may_adapt ? channel_count(image.channels()) - channel_count(format_.channels) : 0;
    if (extra_channels > 0) {
      end_clip();
      format_ = image.format();
    }
    try {
      solver_.push(extra_channels < 0 ? widened(image, format_.channels) : image);
    } catch (const InvalidArgument& error) {
      bad_frame_ = std::make_exception_ptr(FileError(frame.description + ": " + error.what()));
    }
    return !bad_frame_;
  }

  void write_results() {
    while (const std::optional<Image> result = solver_.pull()) {
      files_.write(*result);
      const auto count = reader_.count();
      ++done_;
      progress_.show(done_,
                     count ? std::optional(static_cast<double>(done_) / static_cast<double>(*count))
                           : std::nullopt);
    }
  }

  void end_clip() {
    solver_.flush();
    write_results();
  }

  BtvL1& solver_;
  ResultFiles& files_;
  FrameReader& reader_;
  ImageFormat format_;
  Progress progress_{"frames"};
  std::int64_t done_ = 0;
  std::exception_ptr bad_frame_;
};

BtvL1Options chosen_options(const SuperresFlags& flags) {
  constexpr int kMostTaps = 31;
  const bool fits_taps = flags.options.has("--blur-sigma") && !flags.options.has("--blur-size");
  auto options =
      flags.options.chosen<BtvL1Options>(btvl1_flags(), "superres", [&](BtvL1Options& preset) {
        if (flags.flow_method) {
          preset.flow = flow_preset(*flags.flow_method, flags.flow_preset);
        }
        if (fits_taps) {
          preset.blur_size = kMostTaps;
        }
      });
  if (fits_taps) {
    options.blur_size =
        std::min(kMostTaps, 2 * static_cast<int>(std::ceil(3 * options.blur_sigma)) + 1);
  }
  return options;
}

void run_superres(const SuperresFlags& flags) {
  const BtvL1Options options = chosen_options(flags);
  spare_inputs(flags.input, flags.output);
  BtvL1 solver(flags.device.open(), options);
  FrameReader reader(flags.input);
  for (const fs::path& stray : reader.strays()) {
    std::cerr << "haliflow: '" << io::on_one_line(stray) << "' has no number, and is left out\n";
  }
  ResultFiles files(flags.output, flags.device.threads);
  Enlargement enlargement(solver, files, reader);
  const std::exception_ptr bad_frame = enlargement.run();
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
  superres
      .add_option("INPUT", flags->input,
                  "A video (decoded to 8-bit RGB), a folder of frames or a multi-page TIFF")
      ->required();
  superres
      .add_option("-o,--output", flags->output,
                  "The folder for a PNG of each frame; float frames give .npy")
      ->required();
  CLI::Option* method =
      superres.add_option("--flow-method", flags->flow_method,
                          "tvl1, farneback or brox, in place of the preset's flow");
  superres.add_option("--flow-preset", flags->flow_preset, "That method's preset")->needs(method);
  flags->options.add_to(superres, btvl1_flags());
  superres.footer("--blur-sigma without --blur-size sets the taps too.");
  flags->device.add_to(superres);
  superres.callback([flags] { run_superres(*flags); });
}

}  // namespace haliflow::command
