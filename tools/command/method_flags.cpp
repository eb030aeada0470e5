#include "tools/command/method_flags.h"

#include <vector>

#include "haliflow/haliflow.h"
#include "src/rules.h"

namespace haliflow::command {
namespace {

/// Calls `visit` with each method's name and flags.
template <typename Visit>
void for_each_method(const Visit& visit) {
  visit("tvl1", tvl1_flags());
  visit("farneback", farneback_flags());
  visit("brox", brox_flags());
}

}  // namespace

FlowOptions flow_preset(const std::string& method, const std::string& preset) {
  std::optional<FlowOptions> options;
  for_each_method(
      [&]<typename Options>(const std::string& name, const std::vector<Flag<Options>>& /*flags*/) {
        if (name == method) {
          options = Options::preset(preset);
        }
      });
  require(options.has_value(), "the flow method", method, "must be tvl1, farneback or brox");
  return *options;
}

void MethodFlags::add_to(CLI::App& app) {
  std::vector<std::string> methods;
  std::string listing;
  for_each_method([&](const std::string& method, const auto& flags) {
    methods.push_back(method);
    listing += "\nOptions of " + method + " (each takes a value, and overrides the preset):\n";
    for (const auto& flag : flags) {
      listing += "  " + flag.name + std::string(28 - flag.name.size(), ' ') + flag.help + "\n";
      // Methods share some flags, so the help lists them by method, below the rest.
      if (CLI::Option* added = values_.add_flag(app, flag.name, flag.help)) {
        added->group("");
      }
    }
  });
  app.add_option("--method", method_, "The algorithm")
      ->check(CLI::IsMember(methods))
      ->capture_default_str();
  values_.add_preset_flag(app);
  app.footer(listing.substr(1));
}

FlowOptions MethodFlags::chosen() const {
  FlowOptions options;
  for_each_method([&](const std::string& method, const auto& flags) {
    if (method == method_) {
      options = values_.chosen(flags, method);
    }
  });
  return options;
}

}  // namespace haliflow::command
