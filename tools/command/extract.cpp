#include "tools/command/extract.h"

#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <regex>

#include "runtime/backend.h"
#include "src/extract/job.h"
#include "tools/command/extract_report.h"
#include "tools/command/method_flags.h"
#include "tools/command/option_flags.h"
#include "tools/command/program.h"

namespace haliflow::command {
namespace {

using extract::SaveType;

struct ExtractFlags {
  std::string input;
  std::string root = ".";
  std::optional<std::string> algorithm;
  std::string save_type = "jpg";
  std::string shard = "0/1";
  bool class_folders = false;
  bool input_frames = false;
  bool force = false;
  bool verbose = false;
  extract::Settings settings;
  DeviceFlags device;
  MethodFlags method;
  /// Those that `method` added.
  std::vector<CLI::Option*> method_options;
};

/// The flag's value, which it gets now if the user gave it none.
std::string given_or(CLI::App& app, const std::string& flag, const std::string& value) {
  CLI::Option& option = *app.get_option(flag);
  if (option.empty()) {
    option.add_result(value)->run_callback();
  }
  return option.results().back();
}

/// denseflow's methods are OpenCV's, so its preset is the default here.
void choose_method(CLI::App& app, const ExtractFlags& flags, extract::Settings& settings) {
  const std::string algorithm = flags.algorithm.value_or("tvl1");
  if (algorithm == "nv") {
    throw CLI::ValidationError(
        "--algorithm nv is NVIDIA's hardware unit, which haliflow does not use: choose tvl1, farn "
        "or brox");
  }
  if (algorithm != "tvl1" && algorithm != "farn" && algorithm != "brox") {
    throw CLI::ValidationError("--algorithm is '" + algorithm +
                               "', but must be tvl1, farn or brox");
  }
  const std::string method =
      given_or(app, "--method", algorithm == "farn" ? "farneback" : algorithm);
  if (given_or(app, "--preset", "opencv") == "opencv" && method == "brox") {
    given_or(app, "--inner-iterations", "10");
  }
  settings.flow = flags.method.chosen();
  settings.full_scale = app.count("--full-scale") > 0 ? app["--full-scale"]->as<double>() : 0;
  for (const CLI::Option* option : flags.method_options) {
    if (!option->empty()) {
      settings.method += " --" + option->get_lnames()[0] + ' ' + option->results().back();
    }
  }
}

extract::Settings chosen_settings(CLI::App& app, const ExtractFlags& flags) {
  extract::Settings settings = flags.settings;
  choose_method(app, flags, settings);
  const auto& names = extract::kSaveTypeNames;
  settings.save_type =
      static_cast<SaveType>(std::ranges::find(names, flags.save_type) - names.begin());
  // denseflow writes frames as JPEG, whichever of its types is asked for.
  if (settings.step == 0 &&
      (settings.save_type == SaveType::png || settings.save_type == SaveType::h5)) {
    settings.save_type = SaveType::jpg;
  }
  check_usage([&] { settings.validate(); });
  return settings;
}

struct Shard {
  explicit Shard(const std::string& text) {
    if (std::smatch parts; std::regex_match(text, parts, std::regex(R"((\d{1,9})/(\d{1,9}))"))) {
      index = std::stoul(parts[1]);
      count = std::stoul(parts[2]);
    }
    if (index >= count) {
      throw CLI::ValidationError("--shard is '" + text +
                                 "', but must be I/N with I from 0 to N - 1");
    }
  }

  std::vector<extract::Clip> of(const std::vector<extract::Clip>& clips) const {
    std::vector<extract::Clip> mine;
    for (std::size_t i = index; i < clips.size(); i += count) {
      mine.push_back(clips[i]);
    }
    return mine;
  }

  std::size_t index = 0;
  std::size_t count = 0;
};

struct Resources {
  std::vector<Device> devices;
  int workers_per_device = 0;
};

/// `auto` and `cuda` take every GPU.
Resources chosen_resources(const DeviceFlags& flags) {
  constexpr int kMostWorkers = 32;
  const Device named = flags.open();
  if (named.location().is_host()) {
    if (flags.threads == 0) {
      return {{named}, std::min(runtime::available_cores(), kMostWorkers)};
    }
    // The workers compute too, so they and the device's own threads share the limit.
    const int workers = std::clamp(flags.threads / 2, 1, kMostWorkers);
    return {{Device::cpu(flags.threads - workers + 1)}, workers};
  }
  std::vector<Device> gpus = flags.name.starts_with("cuda:") ? std::vector{named} : Device::all();
  std::erase_if(gpus, [](const Device& device) { return device.location().is_host(); });
  // A worker sleeps while a GPU solves its pair, so a core serves two.
  const int workers = flags.threads > 0 ? flags.threads : 2 * runtime::available_cores();
  return {gpus, std::clamp<int>(workers / std::ssize(gpus), 1, kMostWorkers)};
}

/// By default, glibc's limits rise with use until each thread keeps the largest frames it has seen.
void return_large_frames_to_the_system() {
  constexpr int kLargeBytes = 1 << 20;
  mallopt(M_MMAP_THRESHOLD, kLargeBytes);
  mallopt(M_TRIM_THRESHOLD, 4 * kLargeBytes);
}

void run_extract(CLI::App& app, const ExtractFlags& flags) {
  return_large_frames_to_the_system();
  extract::Job job{.clips = {},
                   .root = flags.root,
                   .settings = chosen_settings(app, flags),
                   .marks_clips = extract::is_list(flags.input),
                   .needs_folders = flags.input_frames};
  const Shard shard(flags.shard);
  // The whole list is checked, since clips of two shards could collide too.
  job.clips = shard.of(extract::clips_of(flags.input, flags.class_folders));
  const Resources resources = chosen_resources(flags.device);
  ExtractReport report(job.settings, flags.verbose);
  if (job.marks_clips && !flags.force) {
    report.skip_finished(job);
  }
  extract::run(job, resources.devices, resources.workers_per_device, report);
  report.conclude();
}

}  // namespace

void add_extract_command(CLI::App& app) {
  const auto flags = std::make_shared<ExtractFlags>();
  extract::Settings& settings = flags->settings;
  CLI::App& command = *app.add_subcommand(
      "extract", "Write the flow or the frames of whole clips, as denseflow does");
  const auto add_number = [&]<typename T>(const std::string& names, T& value, const char* help) {
    const auto set = [&value, flag = names.substr(names.find(',') + 1)](const std::string& text) {
      value = parse<T>(flag, text);
    };
    command.add_option_function<std::string>(names, set, help)
        ->type_name("NUMBER")
        ->default_str(std::to_string(std::lround(value)));
  };
  const CLI::Validator named(
      [](const std::string& path) { return path.empty() ? "it is empty" : ""; }, "");
  command
      .add_option("INPUT", flags->input,
                  "A video, a folder of frames, a TIFF stack, or a .txt list of those")
      ->required()
      ->check(named);
  command.add_option("-o,--outputDir", flags->root, "The output root")
      ->check(named)
      ->capture_default_str();
  CLI::Option* algorithm = command.add_option("-a,--algorithm", flags->algorithm,
                                              "tvl1, farn or brox, with preset opencv");
  add_number("-s,--step", settings.step,
             "From a frame to its partner; 0 writes the frames themselves");
  add_number("-b,--bound", settings.bound, "Flow in JPEG files is clipped to plus or minus this");
  add_number("--nw,--newWidth", settings.new_width, "Resize to this width");
  add_number("--nh,--newHeight", settings.new_height,
             "Resize to this height; one alone keeps the aspect");
  add_number("--ns,--newShort", settings.new_short, "Shrink the shorter side to this");
  command
      .add_option("--st,--saveType", flags->save_type, "The files; csv keeps only the statistics")
      ->check(CLI::IsMember(
          std::vector<std::string>(extract::kSaveTypeNames.begin(), extract::kSaveTypeNames.end())))
      ->capture_default_str();
  command.add_flag("--stats", settings.statistics,
                   "Also write each pair's motion statistics, as CSV");
  command.add_flag("--cf,--classFolder", flags->class_folders,
                   "Keep each listed clip's parent folder");
  command.add_flag("--if,--inputFrames", flags->input_frames,
                   "The inputs must be folders of frames");
  command.add_option("--shard", flags->shard,
                     "I/N: take every Nth clip, from number I, counting from 0");
  command.add_flag("-f,--force", flags->force, "Redo clips that are marked done");
  command.add_flag("-v,--verbose", flags->verbose, "Print a line for each clip");
  flags->device.add_to(command);
  command.get_option("--device")
      ->description("auto (every GPU, or else the CPU), cpu, cuda (every GPU) or cuda:N");

  const std::size_t own_options = command.get_options().size();
  flags->method.add_to(command);
  const std::vector<CLI::Option*> options = command.get_options();
  flags->method_options.assign(options.begin() + own_options, options.end());
  algorithm->excludes("--method");
  command.callback([flags, &command] { run_extract(command, *flags); });
}

}  // namespace haliflow::command
