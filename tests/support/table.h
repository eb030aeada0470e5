#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace haliflow::test {

/// The rows of a table of words, each by the names in its header.
inline std::vector<std::map<std::string, std::string>> read_table(
    const std::filesystem::path& path) {
  std::ifstream table(path);
  const auto next_row = [&] {
    std::string line;
    std::getline(table, line);
    std::istringstream fields(line);
    return std::vector<std::string>(std::istream_iterator<std::string>(fields), {});
  };
  const auto header = next_row();
  std::vector<std::map<std::string, std::string>> rows;
  for (auto row = next_row(); !row.empty(); row = next_row()) {
    rows.emplace_back();
    for (std::size_t i = 0; i < header.size(); ++i) {
      rows.back()[header[i]] = row.at(i);
    }
  }
  return rows;
}

}  // namespace haliflow::test
