#include "tools/command/extract_flags.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <regex>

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

Shard shard_from(const std::string& text) {
  Shard shard{0, 0};
  if (std::smatch parts; std::regex_match(text, parts, std::regex(R"((\d{1,9})/(\d{1,9}))"))) {
    shard = {std::stoul(parts[1]), std::stoul(parts[2])};
  }
  if (shard.index >= shard.count) {
    throw CLI::ValidationError("--shard is '" + text + "', but must be I/N with I from 0 to N - 1");
  }
  return shard;
}

ExtractRequest request_from(CLI::App& app, const ExtractFlags& flags) {
  ExtractRequest request;
  request.job.root = flags.root;
  request.job.settings = chosen_settings(app, flags);
  request.job.marks_clips = extract::is_list(flags.input);
  request.job.needs_folders = flags.input_frames;
  request.input = flags.input;
  request.class_folders = flags.class_folders;
  request.shard = shard_from(flags.shard);
  request.resumes = request.job.marks_clips && !flags.force;
  request.verbose = flags.verbose;
  request.device = flags.device.name;
  request.threads = flags.device.threads;
  return request;
}

}  // namespace

void add_extract_flags(CLI::App& command, const std::function<void(const ExtractRequest&)>& serve) {
  const auto flags = std::make_shared<ExtractFlags>();
  extract::Settings& settings = flags->settings;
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
  command.callback([flags, &command, serve] { serve(request_from(command, *flags)); });
}

}  // namespace haliflow::command
