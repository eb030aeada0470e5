#include "tools/command/denseflow_arguments.h"

#include <filesystem>
#include <map>
#include <regex>

namespace haliflow::command {

std::vector<std::string> with_standard_spelling(std::vector<std::string> arguments) {
  if (!arguments.empty() && std::filesystem::path(arguments[0]).filename() == "denseflow") {
    arguments.insert(arguments.begin() + 1, "extract");
  }
  if (arguments.size() < 2 || arguments[1] != "extract") {
    return arguments;
  }
  const std::map<std::string, std::string> long_names = {
      {"a", "algorithm"}, {"b", "bound"}, {"f", "force"},  {"h", "help"},
      {"o", "outputDir"}, {"s", "step"},  {"v", "verbose"}};
  const std::regex flag("--?([A-Za-z][A-Za-z-]*)");
  for (auto argument = arguments.begin(); argument != arguments.end() && *argument != "--";
       ++argument) {
    const std::string name = argument->substr(0, argument->find('='));
    if (std::smatch parts; std::regex_match(name, parts, flag)) {
      const auto known = long_names.find(parts[1]);
      std::string standard = "--";
      standard += known != long_names.end() ? known->second : parts.str(1);
      const std::string value = argument->substr(name.size());
      *argument = standard + value;
      // CLI11 would take the next argument for the missing value.
      if (value == "=") {
        *argument = standard;
        argument = arguments.emplace(argument + 1);
      }
    }
  }
  return arguments;
}

}  // namespace haliflow::command
