#include <iostream>

#include "haliflow/haliflow.h"
#include "tools/command/flow.h"
#include "tools/command/program.h"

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

}  // namespace

int main(int argc, char** argv) {
  return haliflow::command::run_program(
      "haliflow", "Dense correspondence on the GPU and the CPU", argc, argv, [](CLI::App& app) {
        app.require_subcommand(1);
        haliflow::command::add_flow_command(app);
        app.add_subcommand("devices", "List the devices that haliflow can use")
            ->callback(list_devices);
      });
}
