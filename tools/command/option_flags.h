// Flags that override the fields of a preset.
#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <functional>
#include <map>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "haliflow/haliflow.h"
#include "tools/command/option_tables.h"
#include "tools/command/program.h"

namespace haliflow::command {

template <typename T>
T parse(const std::string& flag, const std::string& text) {
  T value{};
  if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
    const Names names = names_for(value);
    if (text != names[0] && text != names[1]) {
      throw CLI::ValidationError(flag, text + " is neither " + names[0] + " nor " + names[1]);
    }
    value = static_cast<T>(text == names[1]);
  } else {
    // CLI11 would read 010 as 8, and an empty value as 0.
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (stop != end || error != std::errc()) {
      throw CLI::ValidationError(
          flag, "'" + text + "' is not " + (std::is_integral_v<T> ? "a whole number" : "a number"));
    }
  }
  return value;
}

/// What the user typed for such flags.
class OptionValues {
 public:
  /// Returns null if `app` has the flag already.
  CLI::Option* add_flag(CLI::App& app, const std::string& name, const std::string& help) {
    const auto remember = [this, name](const std::string& text) { values_[name] = text; };
    return app.get_option_no_throw(name) == nullptr
               ? app.add_option_function<std::string>(name, remember, help)->type_name("VALUE")
               : nullptr;
  }

  /// Adds --preset too.
  template <typename Options>
  void add_to(CLI::App& app, const std::vector<Flag<Options>>& flags) {
    add_preset_flag(app);
    for (const Flag<Options>& flag : flags) {
      add_flag(app, flag.name, flag.help)->group("Overrides of the preset");
    }
  }

  void add_preset_flag(CLI::App& app) {
    app.add_option("--preset", preset_, "default, opencv or fast");
  }

  bool has(const std::string& name) const { return values_.contains(name); }

  /// Throws CLI::ValidationError if the options are not valid for `method`.
  template <typename Options>
  Options chosen(
      const std::vector<Flag<Options>>& flags, const std::string& method,
      const std::function<void(Options&)>& adapt_preset = [](Options&) {}) const {
    Options options;
    check_usage([&] {
      options = Options::preset(preset_);
      adapt_preset(options);
      for (const auto& value : values_) {
        const auto flag = std::ranges::find(flags, value.first, &Flag<Options>::name);
        if (flag == flags.end()) {
          throw CLI::ValidationError(value.first + " is not an option of " + method);
        }
        std::visit(
            [&]<typename T>(T Options::* field) {
              options.*field = parse<T>(value.first, value.second);
            },
            flag->field);
      }
      options.validate();
    });
    return options;
  }

 private:
  std::string preset_ = "default";
  /// By flag.
  std::map<std::string, std::string> values_;
};

}  // namespace haliflow::command
