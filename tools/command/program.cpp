#include "tools/command/program.h"

#include <csignal>
#include <iostream>
#include <optional>

#include "haliflow/error.h"
#include "src/io/fault.h"

namespace haliflow::command {
namespace {

int fail(const std::string& name, const std::string& message, int status) {
  // Messages quote file names, which may hold anything.
  std::cerr << name << ": " << io::on_one_line(message) << '\n';
  return status;
}

}  // namespace

int run_program(const std::string& name, const std::string& summary, int argc, char** argv,
                const std::function<void(CLI::App&)>& define) {
  // A limit on file sizes then fails a write, and does not kill the process.
  std::signal(SIGXFSZ, SIG_IGN);
  CLI::App app(summary, name);
  try {
    app.set_version_flag("--version", name + " " HALIFLOW_VERSION);
    define(app);
    app.parse(argc, argv);
    return std::cout.flush() ? 0 : fail(name, "cannot write to standard output", 1);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& misuse) {
    return fail(name, std::string(misuse.what()) + " (see --help)", 2);
  } catch (const std::bad_alloc&) {
    return fail(name, "out of memory", 1);
  } catch (const std::exception& error) {
    return fail(name, error.what(), 1);
  }
}

void check_usage(const std::function<void()>& check) {
  try {
    check();
  } catch (const InvalidArgument& error) {
    throw CLI::ValidationError(error.what());
  }
}

Device DeviceFlags::open() const {
  std::optional<Device> device;
  check_usage([&] { device = Device::named(name, threads); });
  return *device;
}

void DeviceFlags::add_to(CLI::App& app) {
  app.add_option("--device", name, "auto (a GPU if there is one), cpu, cuda or cuda:N")
      ->capture_default_str();
  app.add_option("--threads", threads, "The most threads to use on the CPU; 0 takes all cores");
}

}  // namespace haliflow::command
