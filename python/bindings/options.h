// The command's flags as keyword arguments.
#pragma once

#include <nanobind/stl/string.h>

#include <algorithm>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "python/bindings/framework.h"
#include "src/rules.h"
#include "tools/command/option_tables.h"

namespace haliflow::python {

template <typename Options>
using Flags = std::vector<command::Flag<Options>>;

inline std::string keyword_for(const std::string& flag) {
  std::string keyword = flag.substr(2);
  std::ranges::replace(keyword, '-', '_');
  return keyword == "lambda" ? "lambda_" : keyword;
}

template <typename T>
std::string annotation_for() {
  if constexpr (std::is_enum_v<T>) {
    const command::Names names = command::names_for(T{});
    return "typing.Literal['" + names[0] + "', '" + names[1] + "']";
  } else {
    return std::is_same_v<T, bool> ? "bool" : std::is_integral_v<T> ? "int" : "float";
  }
}

template <typename T>
T option_from(nb::handle value, const std::string& keyword) {
  if constexpr (std::is_enum_v<T>) {
    const command::Names names = command::names_for(T{});
    const std::string name = nb::str(value).c_str();
    require(name == names[0] || name == names[1], keyword, name,
            "must be " + names[0] + " or " + names[1]);
    return static_cast<T>(name == names[1]);
  } else {
    T number{};
    if (!nb::try_cast(value, number)) {
      refuse_type(keyword, nb::repr(value).c_str(), "must be a valid " + annotation_for<T>());
    }
    return number;
  }
}

template <typename Options>
Options overridden(Options options, const Flags<Options>& flags, const nb::kwargs& overrides) {
  for (const auto& override : overrides) {
    const std::string keyword = nb::str(override.first).c_str();
    const auto flag = std::ranges::find(flags, keyword,
                                        [](const auto& known) { return keyword_for(known.name); });
    if (flag == flags.end()) {
      std::string known;
      for (const auto& each : flags) {
        known.append(known.empty() ? "" : ", ").append(keyword_for(each.name));
      }
      refuse_type("an option", keyword, "must be one of " + known);
    }
    std::visit(
        [&]<typename T>(T Options::* field) {
          options.*field = option_from<T>(override.second, keyword);
        },
        flag->field);
  }
  options.validate();
  return options;
}

template <typename Options>
nb::dict keywords_of(const Options& options, const Flags<Options>& flags) {
  nb::dict keywords;
  for (const auto& flag : flags) {
    const std::string keyword = keyword_for(flag.name);
    std::visit(
        [&]<typename T>(T Options::* field) {
          if constexpr (std::is_enum_v<T>) {
            keywords[keyword.c_str()] = command::names_for(T{})[static_cast<int>(options.*field)];
          } else {
            keywords[keyword.c_str()] = options.*field;
          }
        },
        flag.field);
  }
  return keywords;
}

/// Of a solver's `__init__`. `own_parameters` come before the options, each after a comma.
struct ConstructorText {
  template <typename Options>
  explicit ConstructorText(const Flags<Options>& flags, const std::string& own_parameters = "") {
    signature += own_parameters;
    for (const auto& flag : flags) {
      const std::string annotation = std::visit(
          []<typename T>(T Options::* /*field*/) { return annotation_for<T>(); }, flag.field);
      signature.append(", ").append(keyword_for(flag.name)).append(": " + annotation + " = ...");
      doc.append("\n").append(keyword_for(flag.name)).append(": ").append(flag.help);
    }
    signature += ") -> None";
  }

  std::string signature =
      "def __init__(self, device: object = 'auto', *, threads: int = 0, preset: str = 'default'";
  std::string doc =
      "`device` is auto, cpu, cuda or cuda:N, and `threads` bounds the CPU's use.\n"
      "`preset` is default, opencv or fast, and these options override it:\n";
};

}  // namespace haliflow::python
