#pragma once

#include <string>
#include <vector>

#include "bench/results.h"

namespace haliflow::bench {

/// In the format of docs/benchmark.md.
std::string as_json(const std::vector<Row>& rows, const Device& device, int threads);

}  // namespace haliflow::bench
