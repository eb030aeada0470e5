// The methods' options by name. The command makes flags of them, and Python keyword arguments.
#pragma once

#include <array>
#include <string>
#include <variant>
#include <vector>

#include "haliflow/btvl1.h"
#include "haliflow/csbp.h"
#include "haliflow/flow_options.h"

namespace haliflow::command {

using Names = std::array<std::string, 2>;

/// The names of 0 and 1.
inline Names names_for(bool /*type*/) {
  return {"false", "true"};
}
inline Names names_for(DataTerm /*type*/) {
  return {"texture", "brightness"};
}
inline Names names_for(Resampling /*type*/) {
  return {"centred", "corner"};
}
inline Names names_for(Window /*type*/) {
  return {"box", "gaussian"};
}
inline Names names_for(MatchCost /*type*/) {
  return {"census", "absolute-difference"};
}
inline Names names_for(MessageType /*type*/) {
  return {"int16", "float32"};
}

template <typename Options>
struct Flag {
  template <typename... Types>
  using FieldOf = std::variant<Types Options::*...>;

  std::string name;
  FieldOf<int, double, bool, DataTerm, Resampling, Window, MatchCost, MessageType> field;
  std::string help;
};

std::vector<Flag<TvL1Options>> tvl1_flags();
std::vector<Flag<FarnebackOptions>> farneback_flags();
std::vector<Flag<BroxOptions>> brox_flags();
std::vector<Flag<CsbpOptions>> csbp_flags();
std::vector<Flag<BtvL1Options>> btvl1_flags();

}  // namespace haliflow::command
