// What a measured curve means for each coin, today and as its dataset grows.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "kernels/algo/coins.h"
#include "miner/bench/diagnosis.h"
#include "miner/bench/results.h"

namespace dagmine::bench {

/// What a series means for one coin.
struct Outlook {
  Coin coin;
  std::uint64_t dag_bytes = 0;
  /// Only if the series ran this coin's hash, at sizes on both sides of its dataset or near it.
  std::optional<double> hashrate;
  /// A date that has passed is given as today.
  std::optional<Date> meets_cliff;
  std::optional<Date> outgrows_memory;
};

std::vector<Outlook> outlooks(const Series& series, const Diagnosis& diagnosis, Date today);

/// "2026-12-25".
std::string iso_date(Date date);

}  // namespace dagmine::bench
