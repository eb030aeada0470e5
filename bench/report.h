#pragma once

#include <string>
#include <vector>

#include "bench/results.h"

namespace haliflow::bench {

/// A table, with the rows that fall furthest short of their target first, and what follows from it.
void print_report(const std::vector<Row>& rows, const Baseline& baseline);
/// Lines of case<TAB>ms.
std::string as_tsv(const std::vector<Row>& rows);

}  // namespace haliflow::bench
