#include <cstdlib>
#include <iostream>
#include <optional>
#include <set>
#include <thread>

#include "bench/json.h"
#include "bench/report.h"
#include "src/io/staged_file.h"
#include "tools/command/program.h"

namespace haliflow::bench {
namespace {

namespace fs = std::filesystem;

struct Flags {
  std::string data;
  std::string baseline;
  std::string tsv;
  std::string json;
  std::vector<std::string> suites = {"standard"};
  std::vector<std::string> sizes = usual_sizes();
  std::vector<std::string> filters;
  std::vector<std::string> names;
  std::string measure = "time";
  std::string save;
  bool skips_opencv = false;
  command::DeviceFlags device;

  bool takes_times() const { return measure == "time" || measure == "both-times"; }
  bool wants(const std::string& name) const {
    const auto is_in_name = [&](const auto& part) { return name.contains(part); };
    return (filters.empty() || std::ranges::any_of(filters, is_in_name)) &&
           (names.empty() || std::ranges::contains(names, name));
  }
};

std::vector<Case> cases_of(const std::string& suite, const Flags& flags) {
  if (suite == "standard") {
    return standard_cases();
  }
  if (suite == "accuracy") {
    return accuracy_cases(flags.data,
                          flags.baseline.empty() ? "" : fs::absolute(flags.baseline).parent_path());
  }
  std::vector<Shape> shapes;
  command::check_usage(
      [&] { std::ranges::transform(flags.sizes, std::back_inserter(shapes), Shape::named); });
  return suite == "fixed"     ? fixed_work_sweep(shapes)
         : suite == "presets" ? preset_sweep(shapes)
                              : array_sweep(shapes);
}

std::vector<Case> chosen_cases(const Flags& flags) {
  std::vector<Case> cases;
  std::set<std::string> names;
  for (const std::string& suite : flags.suites) {
    for (const Case& candidate : cases_of(suite, flags)) {
      if (flags.wants(candidate.name()) && names.insert(candidate.name()).second) {
        cases.push_back(candidate);
      }
    }
  }
  if (cases.empty()) {
    throw CLI::ValidationError("--filter matches no case");
  }
  if (flags.measure == "first-call" && cases.size() > 1) {
    throw CLI::ValidationError("a process has one first call, so name one --case");
  }
  return cases;
}

Baseline applicable_baseline(const Flags& flags, const Device& device) {
  const Baseline baseline = flags.baseline.empty() ? Baseline() : read_baseline(flags.baseline);
  // The recorded times are those of a GPU, on the real images.
  if (!baseline.empty() && (device.location().is_host() || flags.data.empty())) {
    std::cerr << "haliflow-bench: the baseline's times apply only on a GPU and with --data\n";
    return {};
  }
  return flags.takes_times() ? baseline : Baseline();
}

std::unique_ptr<Peer> peer_on([[maybe_unused]] Location location, [[maybe_unused]] int threads) {
#if HALIFLOW_HAS_OPENCV
  if (location.is_host()) {
    return make_opencv_cpu_peer(threads);
  }
#endif
#if HALIFLOW_HAS_OPENCV_CUDA
  return make_opencv_cuda_peer(location.cuda_index());
#else
  return nullptr;
#endif
}

/// It fails before the work if it cannot be written.
class Output {
 public:
  explicit Output(const std::string& path) {
    if (!path.empty()) {
      file_.emplace(path);
    }
  }

  void write(const std::function<std::string()>& make_text) {
    if (file_) {
      const std::string text = make_text();
      file_->write(text.data(), text.size());
      file_->commit();
    }
  }

 private:
  std::optional<io::StagedFile> file_;
};

void run(const Flags& flags) {
  if (!flags.takes_times() && (flags.json.empty() || !flags.tsv.empty())) {
    throw CLI::ValidationError("--measure " + flags.measure + " needs --json, and takes no --tsv");
  }
  const std::vector<Case> cases = chosen_cases(flags);
  if (flags.measure == "kernels") {
    setenv("HALIFLOW_NO_GRAPHS", "1", 1);
  }
  const int threads = flags.device.threads != 0
                          ? flags.device.threads
                          : static_cast<int>(std::thread::hardware_concurrency());
  const Clock::time_point start = Clock::now();
  const Device device = command::DeviceFlags{flags.device.name, threads}.open();
  const double milliseconds_to_open = milliseconds_since(start);
  Output tsv(flags.tsv);
  Output json(flags.json);
  const Baseline baseline = applicable_baseline(flags, device);
  const std::unique_ptr<Peer> peer =
      flags.skips_opencv || !flags.takes_times() ? nullptr : peer_on(device.location(), threads);
  std::cout << device.name() << " (" << device.description() << "), "
            << (flags.data.empty() ? "generated scenes" : flags.data) << ", "
            << (peer               ? peer->name() + " in this run"
                : baseline.empty() ? "no peer"
                                   : "OpenCV's CUDA version as recorded")
            << '\n'
            << std::flush;

  Inputs inputs(flags.data);
  Meter meter(device, inputs, peer.get());
  const auto measure = [&](const Case& timed) {
    if (!flags.save.empty()) {
      meter.save(timed, fs::path(flags.save) / timed.name());
    }
    return flags.takes_times()             ? meter.measure(timed, flags.measure == "both-times")
           : flags.measure == "first-call" ? meter.first_call(timed, milliseconds_to_open)
           : flags.measure == "kernels"    ? meter.kernels(timed)
                                           : Measurement();
  };
  std::vector<Row> rows;
  // A case that does not fit the device must not cost the figures of all the others.
  std::vector<std::string> failures;
  for (const Case& timed : cases) {
    std::string news = timed.name();
    try {
      rows.emplace_back(timed, measure(timed), baseline, !flags.data.empty());
    } catch (const std::exception& error) {
      news = failures.emplace_back(timed.name() + ": " + error.what());
    }
    std::cerr << '[' << rows.size() + failures.size() << '/' << cases.size() << "] " << news
              << '\n';
  }
  if (!rows.empty()) {
    if (flags.takes_times()) {
      print_report(rows, baseline);
    }
    tsv.write([&] { return as_tsv(rows); });
    json.write([&] { return as_json(rows, device, threads); });
  }
  if (!failures.empty()) {
    throw Error(std::to_string(failures.size()) + " of " + std::to_string(cases.size()) +
                " cases failed, first " + failures[0]);
  }
}

void define(CLI::App& app, Flags& flags) {
  app.add_option("--data", flags.data, "A folder of real images; without it, scenes are generated")
      ->check(CLI::ExistingDirectory);
  app.add_option("--baseline", flags.baseline,
                 "OpenCV's recorded GPU times on those images; its scores may lie beside it")
      ->check(CLI::ExistingFile);
  app.add_option("--tsv", flags.tsv, "Write case<TAB>ms to this file");
  app.add_option("--json", flags.json, "Write all figures to this file");
  app.add_option("--suite", flags.suites, "The sets of cases; standard by default")
      ->delimiter(',')
      ->check(CLI::IsMember({"standard", "fixed", "presets", "arrays", "accuracy"}));
  app.add_option("--sizes", flags.sizes, "Those of the suites fixed, presets and arrays")
      ->delimiter(',')
      ->capture_default_str();
  app.add_option("--filter", flags.filters, "Run the cases whose names contain any of these")
      ->delimiter(',');
  app.add_option("--case", flags.names, "Run the cases with just these names");
  app.add_flag("--no-opencv", flags.skips_opencv, "Do not time OpenCV");
  app.add_option("--measure", flags.measure,
                 "time, or both-times for latency and throughput; bench/run.py uses the others")
      ->check(CLI::IsMember({"time", "both-times", "first-call", "kernels", "nothing"}));
  app.add_option("--save", flags.save, "Write each case's inputs and first result in this folder");
  flags.device.add_to(app);
  app.callback([&] { run(flags); });
}

}  // namespace
}  // namespace haliflow::bench

int main(int argc, char** argv) {
  haliflow::bench::Flags flags;
  return haliflow::command::run_program("haliflow-bench", "Times haliflow beside OpenCV", argc,
                                        argv, [&](CLI::App& app) { define(app, flags); });
}
