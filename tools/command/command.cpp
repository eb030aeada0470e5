#include "tools/command/command.h"

#include <iostream>

#include "haliflow/haliflow.h"
#include "tools/command/denseflow_arguments.h"
#include "tools/command/program.h"
#include "tools/command/subcommands.h"

namespace haliflow::command {
namespace {

void list_devices() {
  const std::vector<Device> devices = Device::all();
  for (const Device& device : devices) {
    std::cout << device.name() << '\t' << device.description() << '\n';
  }
  try {
    Device::cuda();
  } catch (const DeviceError& reason) {
    std::cerr << reason.what() << '\n';
  }
}

int run(int argc, char** argv) {
  return run_program("haliflow", "Dense correspondence on the GPU and the CPU", argc, argv,
                     [](CLI::App& app) {
                       // Not `require_subcommand(1)`, whose message would not name a misspelt one.
                       app.require_subcommand(0, 1)->callback([&app] {
                         if (app.get_subcommands().empty()) {
                           throw CLI::RequiredError::Subcommand(1);
                         }
                       });
                       add_flow_command(app);
                       add_stereo_command(app);
                       add_superres_command(app);
                       add_warp_command(app);
                       add_extract_command(app);
                       app.add_subcommand("devices", "List the devices that haliflow can use")
                           ->callback(list_devices);
                     });
}

}  // namespace

int run_command(const std::vector<std::string>& typed) {
  std::vector<std::string> arguments = with_standard_spelling(typed);
  std::vector<char*> pointers;
  for (std::string& argument : arguments) {
    pointers.push_back(argument.data());
  }
  return run(static_cast<int>(pointers.size()), pointers.data());
}

}  // namespace haliflow::command
