#pragma once

#include <iomanip>
#include <sstream>
#include <string_view>

#include "haliflow/error.h"

namespace haliflow {

/// Throws InvalidArgument in the words "FIELD is VALUE, but RULE".
template <typename Value>
[[noreturn]] void refuse(std::string_view field, const Value& value, std::string_view rule) {
  std::ostringstream message;
  message << std::setprecision(12) << field << " is " << value << ", but " << rule;
  throw InvalidArgument(message.str());
}

template <typename Value>
void require(bool holds, std::string_view field, const Value& value, std::string_view rule) {
  if (!holds) {
    refuse(field, value, rule);
  }
}

/// NaN is in no range.
inline void require_range(std::string_view field, double value, double least, double most) {
  if (!(value >= least && value <= most)) {
    std::ostringstream rule;
    rule << "must be from " << least << " to " << most;
    refuse(field, value, rule.str());
  }
}

}  // namespace haliflow
