#include <iostream>
#include <optional>
#include <thread>

#include "bench/opencv_peer.h"
#include "bench/report.h"
#include "src/io/staged_file.h"
#include "tools/command/program.h"

namespace haliflow::bench {
namespace {

struct Flags {
  std::string data;
  std::string baseline;
  std::string tsv;
  std::vector<std::string> filters;
  bool skips_opencv = false;
  command::DeviceFlags device;
};

std::vector<Case> chosen_cases(const std::vector<std::string>& filters) {
  std::vector<Case> cases;
  add_flow_cases(cases);
  add_stereo_cases(cases);
  add_superres_cases(cases);
  add_array_cases(cases);
  std::erase_if(cases, [&](const Case& candidate) {
    return !filters.empty() && std::ranges::none_of(filters, [&](const std::string& filter) {
      return candidate.name.find(filter) != std::string::npos;
    });
  });
  if (cases.empty()) {
    throw CLI::ValidationError("--filter matches no case");
  }
  return cases;
}

std::optional<Target> recorded_target(const Case& timed,
                                      const std::map<std::string, Target>& baseline) {
  if (timed.recorded && !baseline.empty()) {
    return timed.recorded;
  }
  const bool is_own = timed.stand_in.empty();
  const auto row = baseline.find(is_own ? timed.name : timed.stand_in);
  if (row == baseline.end()) {
    return std::nullopt;
  }
  return is_own ? row->second : Target{row->second.opencv_milliseconds};
}

Measurement measure(const Case& timed, const Setting& setting) {
  try {
    return timed.measure(setting);
  } catch (const Error& error) {
    throw Error(timed.name + ": " + error.what());
  }
}

void run(const Flags& flags) {
  const std::vector<Case> cases = chosen_cases(flags.filters);
  const int threads = flags.device.threads != 0
                          ? flags.device.threads
                          : static_cast<int>(std::thread::hardware_concurrency());
  const Device device = command::DeviceFlags{flags.device.name, threads}.open();
  std::optional<io::StagedFile> tsv;
  if (!flags.tsv.empty()) {
    tsv.emplace(flags.tsv);
  }
  auto baseline =
      flags.baseline.empty() ? std::map<std::string, Target>() : read_baseline(flags.baseline);

  const bool on_cpu = device.location().is_host();
  const bool runs_opencv = kHasOpenCv && on_cpu && !flags.skips_opencv;
  // The recorded times are those of a GPU, on the real images.
  if (!baseline.empty() && (on_cpu || flags.data.empty())) {
    std::cerr << "haliflow-bench: the baseline applies only on a GPU and with --data\n";
    baseline.clear();
  }
  std::cout << device.name() << " (" << device.description() << "), "
            << (flags.data.empty() ? "generated scenes" : flags.data) << ", "
            << (runs_opencv        ? "OpenCV's CPU version in this run"
                : baseline.empty() ? "no peer"
                                   : "OpenCV's CUDA version as recorded")
            << std::endl;

  std::vector<Row> rows;
  Inputs inputs(flags.data);
  if constexpr (kHasOpenCv) {
    if (runs_opencv) {
      set_opencv_threads(threads);
    }
  }
  for (const Case& timed : cases) {
    const Measurement measured = measure(timed, {device, inputs, runs_opencv});
    rows.push_back({timed.name, measured,
                    measured.opencv_milliseconds ? Target{*measured.opencv_milliseconds}
                                                 : recorded_target(timed, baseline)});
    std::cerr << '[' << rows.size() << '/' << cases.size() << "] " << timed.name << '\n';
  }
  print_report(rows);
  if (tsv) {
    const std::string text = as_tsv(rows);
    tsv->write(text.data(), text.size());
    tsv->commit();
  }
}

}  // namespace
}  // namespace haliflow::bench

int main(int argc, char** argv) {
  haliflow::bench::Flags flags;
  return haliflow::command::run_program(
      "haliflow-bench", "Times haliflow beside OpenCV", argc, argv, [&](CLI::App& app) {
        app.add_option("--data", flags.data,
                       "A folder of real images; without it, scenes are generated")
            ->check(CLI::ExistingDirectory);
        app.add_option("--baseline", flags.baseline, "OpenCV's recorded GPU times on those images")
            ->check(CLI::ExistingFile);
        app.add_option("--tsv", flags.tsv, "Write case<TAB>ms to this file");
        app.add_option("--filter", flags.filters, "Run the cases whose names contain any of these")
            ->delimiter(',');
        app.add_flag("--no-opencv", flags.skips_opencv, "On the CPU, do not time OpenCV");
        flags.device.add_to(app);
        app.callback([&] { haliflow::bench::run(flags); });
      });
}
