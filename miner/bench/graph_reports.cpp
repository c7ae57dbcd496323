#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/units.h"
#include "miner/bench/graphs.h"
#include "miner/bench/reports.h"

namespace dagmine::bench {

std::string graphs_text(std::span<const GraphResult> results) {
  std::string out;
  for (const GraphResult& result : results) {
    out += fmt::format("{} ({}), {}: ", result.device, result.device_name, result.algorithm);
    if (!result.skipped.empty()) {
      out += "skipped: " + result.skipped + "\n\n";
      continue;
    }
    out += format_hashrate(result.rate(), "g/s");
    if (result.watts > 0) {
      out += fmt::format(", {:.0f} W, {:.1f} J a graph", result.watts, result.joules_per_graph());
    }
    out += fmt::format("\n  {}\n  graphs: {} in {:.1f} s, proofs: {}, dropped edges: {}\n",
                       result.plan, result.graphs, result.time.count(), result.proofs,
                       result.dropped_edges);
    for (const auto& [name, time] : result.stages) {
      out += fmt::format("  {:<29}{:>10.2f} ms\n", name, 1000 * time.count());
    }
    out += '\n';
  }
  return out;
}

std::string graphs_json(const Origin& origin, std::span<const GraphResult> results) {
  using Json = nlohmann::ordered_json;
  const auto known = [](double value) { return value > 0 ? Json(value) : Json(); };
  Json all = Json::array();
  for (const GraphResult& result : results) {
    Json stages = Json::array();
    for (const auto& [name, time] : result.stages) {
      stages.push_back({{"name", name}, {"seconds", time.count()}});
    }
    all.push_back({{"device", result.device},
                   {"device_name", result.device_name},
                   {"algorithm", result.algorithm},
                   {"skipped", result.skipped.empty() ? Json() : Json(result.skipped)},
                   {"plan", result.plan},
                   {"hashrate", known(result.rate())},
                   {"rate_unit", "g/s"},
                   {"watts", known(result.watts)},
                   {"joules_per_graph", known(result.joules_per_graph())},
                   {"graphs", result.graphs},
                   {"proofs", result.proofs},
                   {"dropped_edges", result.dropped_edges},
                   {"stages", stages}});
  }
  const Json json{{"version", origin.version}, {"started", origin.started}, {"graphs", all}};
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string graphs_csv(std::span<const GraphResult> results) {
  std::string out =
      "Device,Device name,Algorithm,Rate (g/s),Watts,Joules per graph,Graphs,Proofs,"
      "Dropped edges,Plan,Skipped\n";
  for (const GraphResult& result : results) {
    out += fmt::format("{},{},{},{},{},{},{},{},{},{},{}\n", csv_text(result.device),
                       csv_text(result.device_name), result.algorithm, csv_number(result.rate()),
                       csv_number(result.watts), csv_number(result.joules_per_graph()),
                       result.graphs, result.proofs, result.dropped_edges, csv_text(result.plan),
                       csv_text(result.skipped));
  }
  return out;
}

}  // namespace dagmine::bench
