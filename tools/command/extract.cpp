// The two ways in to an extraction: as a subcommand, and from haliflow.ray.

#include <memory>
#include <optional>

#include "haliflow/error.h"
#include "runtime/backend.h"
#include "tools/command/denseflow_arguments.h"
#include "tools/command/extract_flags.h"
#include "tools/command/program.h"
#include "tools/command/subcommands.h"

namespace haliflow::command {
namespace {

constexpr const char* kSummary = "Write the flow or the frames of whole clips, as denseflow does";

void extract_here(const ExtractRequest& request) {
  run_extract(request, [&](const std::vector<extract::Clip>& clips, extract::Observer& report) {
    std::unique_ptr<extract::Runner> runner;
    check_usage([&] { runner = make_runner(request, runtime::available_cores()); });
    runner->run(clips, report);
  });
}

}  // namespace

void add_extract_command(CLI::App& app) {
  add_extract_flags(*app.add_subcommand("extract", kSummary), extract_here);
}

std::optional<ExtractRequest> parse_extract(const std::string& program,
                                            std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {program, "extract"});
  arguments = with_standard_spelling(arguments);
  CLI::App app(kSummary, program);
  std::optional<ExtractRequest> parsed;
  add_extract_flags(app, [&](const ExtractRequest& request) { parsed = request; });
  try {
    // CLI11 takes a vector's arguments from its back.
    app.parse(std::vector(arguments.rbegin(), arguments.rend() - 2));
  } catch (const CLI::Success& help) {
    app.exit(help);
  } catch (const CLI::ParseError& misuse) {
    throw InvalidArgument(misuse.what());
  }
  return parsed;
}

}  // namespace haliflow::command
