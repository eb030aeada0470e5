#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace haliflow::bench {

/// A name, and a number for each of the other columns of its table.
struct TableRow {
  std::string name;
  std::map<std::string, double> numbers;
};

/// Reads rows under a header, with tabs or spaces between their cells. Throws FileError.
std::vector<TableRow> read_table(const std::filesystem::path& path);

}  // namespace haliflow::bench
