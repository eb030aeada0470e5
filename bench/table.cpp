#include "bench/table.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>

#include "src/io/fault.h"

namespace haliflow::bench {

std::vector<TableRow> read_table(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  std::istringstream header(line);
  const std::vector<std::string> columns(std::istream_iterator<std::string>(header), {});
  if (columns.empty()) {
    throw io::file_error("read", path, "it has no header");
  }
  std::vector<TableRow> rows;
  for (int number = 2; std::getline(file, line); ++number) {
    std::istringstream cells(line);
    TableRow row;
    if (!(cells >> row.name)) {
      continue;
    }
    std::for_each(columns.begin() + 1, columns.end(),
                  [&](const std::string& column) { cells >> row.numbers[column]; });
    if (std::string extra; !cells || cells >> extra) {
      throw io::file_error("read", path,
                           "line " + std::to_string(number) + " is not a name and " +
                               std::to_string(columns.size() - 1) + " numbers");
    }
    rows.push_back(row);
  }
  return rows;
}

}  // namespace haliflow::bench
