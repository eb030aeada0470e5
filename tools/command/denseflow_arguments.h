#pragma once

#include <string>
#include <vector>

namespace haliflow::command {

/// The program's arguments, its name first, as CLI11 takes them. Those of `extract` may be spelt as
/// denseflow's are (-a=tvl1, -ns=256), and a program that is named denseflow runs `extract`.
std::vector<std::string> with_standard_spelling(std::vector<std::string> arguments);

}  // namespace haliflow::command
