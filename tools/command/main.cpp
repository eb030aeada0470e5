#include <iostream>

#include "haliflow/haliflow.h"
#include "tools/command/denseflow_arguments.h"
#include "tools/command/extract.h"
#include "tools/command/flow.h"
#include "tools/command/program.h"
#include "tools/command/stereo.h"
#include "tools/command/superres.h"
#include "tools/command/warp.h"

namespace {

void list_devices() {
  const std::vector<haliflow::Device> devices = haliflow::Device::all();
  for (const haliflow::Device& device : devices) {
    std::cout << device.name() << '\t' << device.description() << '\n';
  }
  try {
    haliflow::Device::cuda();
  } catch (const haliflow::DeviceError& reason) {
    std::cerr << reason.what() << '\n';
  }
}

int run(int argc, char** argv) {
  return haliflow::command::run_program(
      "haliflow", "Dense correspondence on the GPU and the CPU", argc, argv, [](CLI::App& app) {
        // Not `require_subcommand(1)`, whose message would not name a misspelt one.
        app.require_subcommand(0, 1)->callback([&app] {
          if (app.get_subcommands().empty()) {
            throw CLI::RequiredError::Subcommand(1);
          }
        });
        haliflow::command::add_flow_command(app);
        haliflow::command::add_stereo_command(app);
        haliflow::command::add_superres_command(app);
        haliflow::command::add_warp_command(app);
        haliflow::command::add_extract_command(app);
        app.add_subcommand("devices", "List the devices that haliflow can use")
            ->callback(list_devices);
      });
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> arguments =
      haliflow::command::with_standard_spelling({argv, argv + argc});
  std::vector<char*> pointers;
  for (std::string& argument : arguments) {
    pointers.push_back(argument.data());
  }
  return run(static_cast<int>(pointers.size()), pointers.data());
}
