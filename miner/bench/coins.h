// How large each coin's dataset is and how fast it grows. All of it is extrapolated from one known
// height and the block time, so it is an estimate.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "miner/bench/diagnosis.h"
#include "miner/bench/results.h"

namespace dagmine::bench {

using Date = std::chrono::sys_days;

struct Coin {
  std::string_view name;
  std::string_view algorithm;
  std::uint64_t first_bytes = 0;      ///< The dataset at height 0.
  std::uint64_t bytes_per_epoch = 0;  ///< 0 if it has stopped growing, or never grew.
  std::uint32_t blocks_per_epoch = 1;
  double block_seconds = 0;
  std::uint64_t anchor_height = 0;
  Date anchor_date;

  [[nodiscard]] std::uint64_t dag_bytes_on(Date date) const;
  /// When the dataset first exceeds this size, which may be long ago. Nothing if it never does.
  [[nodiscard]] std::optional<Date> date_past(std::uint64_t size_bytes) const;
};

std::span<const Coin> coins();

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

}  // namespace dagmine::bench
