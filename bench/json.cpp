#include "bench/json.h"

#include <ctime>
#include <fstream>
#include <nlohmann/json.hpp>

namespace haliflow::bench {
namespace {

using Json = nlohmann::ordered_json;

/// Raised when a field goes or changes its meaning. bench/results.py knows it too.
constexpr int kFormat = 1;

constexpr const char* kMethod =
    "Wall-clock milliseconds of the public API: the median and quartiles of 3 to 51 runs after a "
    "warm-up, with inputs on the device, and outputs checked. See docs/benchmark.md.";

std::string cpu_model() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) {
      return line.substr(std::min(line.find(':') + 2, line.size()));
    }
  }
  return "unknown";
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", std::gmtime(&now));
  return text.data();
}

Json json_of(const Timing& timing) {
  return {{"ms", timing.median}, {"low", timing.low}, {"high", timing.high}, {"runs", timing.runs}};
}

Json figures_of(const Measurement& measured) {
  Json figures = Json::object();
  for (const auto& [name, timing] : {std::pair("latency", measured.latency),
                                     {"throughput", measured.throughput},
                                     {"first_call", measured.first_call}}) {
    if (timing) {
      figures[name] = json_of(*timing);
    }
  }
  if (measured.latency || measured.throughput) {
    figures["workspace_bytes"] = measured.workspace_bytes;
  }
  if (measured.share_of_copy > 0) {
    figures["share_of_copy"] = measured.share_of_copy;
  }
  if (measured.first_call) {
    figures["peak_host_bytes"] = measured.peak_host_bytes;
  }
  return figures;
}

Json json_of(const Row& row) {
  const Case& timed = row.timed;
  const Measurement& measured = row.measured;
  Json json = {{"method", timed.method},
               {"input", timed.input},
               {"solver", timed.solver},
               {"preset", timed.preset},
               {"width", timed.shape.width},
               {"height", timed.shape.height},
               {"unaligned", timed.shape.is_unaligned},
               {"generated", row.is_generated},
               {"cpp", figures_of(measured)}};
  if (row.target) {
    json["peer"] = {{"name", row.target->peer},
                    {"source", row.is_recorded() ? "recorded" : measured.peer_library},
                    {"ms", row.target->milliseconds},
                    {"speedup", row.speedup()}};
    if (row.target->required > 0) {
      json["peer"].update({{"required", row.target->required}, {"goal", row.target->goal}});
    }
    if (measured.peer_score) {
      json["peer"]["score"] = *measured.peer_score;
    }
  }
  if (measured.score) {
    json["accuracy"] = {{"metric", timed.scoring->metric},
                        {"score", *measured.score},
                        {"recorded", timed.scoring->recorded}};
  }
  for (const KernelGroup& group : measured.kernels) {
    Json kernel = {{"name", group.kernel}, {"launches", group.launches}};
    kernel.update(group.entry.empty() ? Json{{"ms", group.milliseconds}}
                                      : Json{{"entry", group.entry}});
    if (group.buffer_bytes > 0 && measured.memory_rate > 0) {
      kernel["memory_share"] = group.buffer_bytes / group.milliseconds / measured.memory_rate;
    }
    json["kernels"].push_back(kernel);
  }
  return json;
}

}  // namespace

std::string as_json(const std::vector<Row>& rows, const Device& device, int threads) {
  Json json = {
      {"format", kFormat},
      {"haliflow", HALIFLOW_VERSION},
      {"date", utc_now()},
      {"method", kMethod},
      {"device", device.name()},
      {"hardware", {{"device", device.description()}, {"cpu", cpu_model()}, {"threads", threads}}}};
  if (const Standing standing = standing_of(rows); standing.rows > 0) {
    json["standing"] = {{"rows", standing.rows},
                        {"meet_requirement", standing.meet_requirement},
                        {"solver_rows", standing.solver_rows},
                        {"share_of_goal", standing.share_of_goal}};
  }
  for (const Cliff& cliff : cliffs_of(rows)) {
    json["cliffs"][cliff.method + "/" + cliff.shape.name()] = {
        {"over", cliff.neighbour.name()}, {"ratio", cliff.ratio}, {"limit", cliff.limit}};
  }
  for (const Row& row : rows) {
    json["cases"][row.timed.name()] = json_of(row);
  }
  // A folder's name need not be UTF-8.
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace haliflow::bench
