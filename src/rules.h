#pragma once

#include <sstream>
#include <string_view>

#include "haliflow/error.h"

namespace haliflow {

/// Unless `holds`, throws InvalidArgument in the words "FIELD is VALUE, but RULE".
template <typename Value>
void require(bool holds, std::string_view field, const Value& value, std::string_view rule) {
  if (!holds) {
    std::ostringstream message;
    message << field << " is " << value << ", but " << rule;
    throw InvalidArgument(message.str());
  }
}

}  // namespace haliflow
