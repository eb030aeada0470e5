#include <iostream>
#include <optional>
#include <set>
#include <thread>

#include "bench/report.h"
#include "src/io/staged_file.h"
#include "tools/command/program.h"

namespace haliflow::bench {
namespace {

struct Flags {
  std::string data;
  std::string baseline;
  std::string tsv;
  std::vector<std::string> suites = {"standard"};
  std::vector<std::string> sizes = usual_sizes();
  std::vector<std::string> filters;
  bool takes_both_times = false;
  bool skips_opencv = false;
  command::DeviceFlags device;
};

std::vector<Case> chosen_cases(const Flags& flags) {
  std::vector<Shape> shapes;
  command::check_usage(
      [&] { std::ranges::transform(flags.sizes, std::back_inserter(shapes), Shape::named); });
  const auto is_wanted = [&](const std::string& name) {
    return flags.filters.empty() || std::ranges::any_of(flags.filters, [&](const auto& filter) {
             return name.find(filter) != std::string::npos;
           });
  };
  std::vector<Case> cases;
  std::set<std::string> names;
  for (const std::string& suite : flags.suites) {
    for (const Case& candidate : suite == "standard"  ? standard_cases()
                                 : suite == "fixed"   ? fixed_work_sweep(shapes)
                                 : suite == "presets" ? preset_sweep(shapes)
                                                      : array_sweep(shapes)) {
      if (is_wanted(candidate.name()) && names.insert(candidate.name()).second) {
        cases.push_back(candidate);
      }
    }
  }
  if (cases.empty()) {
    throw CLI::ValidationError("--filter matches no case");
  }
  return cases;
}

void run(const Flags& flags) {
  const std::vector<Case> cases = chosen_cases(flags);
  const int threads = flags.device.threads != 0
                          ? flags.device.threads
                          : static_cast<int>(std::thread::hardware_concurrency());
  const Device device = command::DeviceFlags{flags.device.name, threads}.open();
  std::optional<io::StagedFile> tsv;
  if (!flags.tsv.empty()) {
    tsv.emplace(flags.tsv);
  }
  Baseline baseline = flags.baseline.empty() ? Baseline() : read_baseline(flags.baseline);

  const std::unique_ptr<Peer> peer =
      flags.skips_opencv ? nullptr : make_opencv_peer(device, threads);
  // The recorded times are those of a GPU, on the real images.
  if (!baseline.empty() && (device.location().is_host() || flags.data.empty())) {
    std::cerr << "haliflow-bench: the baseline applies only on a GPU and with --data\n";
    baseline.clear();
  }
  std::cout << device.name() << " (" << device.description() << "), "
            << (flags.data.empty() ? "generated scenes" : flags.data) << ", "
            << (peer               ? peer->name() + " in this run"
                : baseline.empty() ? "no peer"
                                   : "OpenCV's CUDA version as recorded")
            << std::endl;

  std::vector<Row> rows;
  Inputs inputs(flags.data);
  Meter meter(device, inputs, peer.get());
  for (const Case& timed : cases) {
    try {
      rows.emplace_back(timed, meter.measure(timed, flags.takes_both_times), baseline);
    } catch (const Error& error) {
      throw Error(timed.name() + ": " + error.what());
    }
    std::cerr << '[' << rows.size() << '/' << cases.size() << "] " << timed.name() << '\n';
  }
  print_report(rows, baseline);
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
        app.add_option("--suite", flags.suites, "The sets of cases; standard by default")
            ->delimiter(',')
            ->check(CLI::IsMember({"standard", "fixed", "presets", "arrays"}));
        app.add_option("--sizes", flags.sizes, "Those of the suites fixed, presets and arrays")
            ->delimiter(',')
            ->capture_default_str();
        app.add_option("--filter", flags.filters, "Run the cases whose names contain any of these")
            ->delimiter(',');
        app.add_flag("--no-opencv", flags.skips_opencv, "Do not time OpenCV");
        flags.device.add_to(app);
        app.callback([&] { haliflow::bench::run(flags); });
      });
}
