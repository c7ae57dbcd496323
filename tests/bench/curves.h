// Curves to diagnose: made to a formula, or modelled on real cards.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "kernels/algo/coins.h"
#include "miner/bench/results.h"

namespace dagmine::bench::test {

inline constexpr Date today = std::chrono::year(2026) / 12 / 25;

inline double in_gib(std::uint64_t size_bytes) {
  return static_cast<double>(size_bytes) / gib;
}

inline Point point_at(std::uint64_t dag_bytes, double hashrate, double ceiling = 0) {
  return {.dag_bytes = dag_bytes,
          .layout = "single",
          .hashrate = hashrate,
          .bandwidth = hashrate * 8192,
          .ceiling = ceiling};
}

inline Series series_of(const std::vector<std::uint64_t>& sizes,
                        const std::function<Point(std::uint64_t)>& model) {
  Series series{.device = {.id = "cuda:0", .backend = "cuda", .name = "Card"},
                .algorithm = "ethash",
                .layout = "auto"};
  for (const std::uint64_t size : sizes) series.add(model(size));
  return series;
}

/// A card's 50 MB of L2 serves some of the reads of a small dataset.
inline double l2_gain(std::uint64_t dag_bytes) {
  return 1 / (1 - 30e6 / static_cast<double>(dag_bytes));
}

/// The ceilings are those measured on an H200, whose hashes the power cap holds to 530 MH/s.
inline Point h200(std::uint64_t dag_bytes) {
  std::vector<Point> reads;
  for (const auto& [size, rate] : {std::pair{0.1, 4488},
                                   {4.25, 4488},
                                   {64, 4461},
                                   {72, 3680},
                                   {76, 2594},
                                   {88, 1501},
                                   {104, 1067},
                                   {120, 881},
                                   {140, 755}}) {
    reads.push_back(point_at(static_cast<std::uint64_t>(size * gib), rate * 1e9));
  }
  const double ceiling = hashrate_at(reads, dag_bytes).value() * l2_gain(dag_bytes);
  Point point = point_at(dag_bytes, std::min(529.7e6, 0.997 * ceiling / 8192), ceiling);
  point.throttled = {"power_cap"};
  point.watts = 699;
  point.core_clock_mhz = 1700;
  point.memory_clock_mhz = 3201;
  return point;
}

/// An H100 runs at its ceiling, which starts to fall near 74 GiB.
inline Point h100(std::uint64_t dag_bytes) {
  const double past = std::max(in_gib(dag_bytes) - 74, 0.0);
  const double ceiling = 3093e9 * l2_gain(dag_bytes) * (1 - 0.03 * past);
  return point_at(dag_bytes, 0.997 * ceiling / 8192, ceiling);
}

}  // namespace dagmine::bench::test
