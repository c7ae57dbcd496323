// Which dialects to try on one pool. Wrong guesses count towards a ban, so a right one is kept.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "pool/settings.h"

namespace dagmine::pool {

/// Nothing if it has to be found out.
inline std::optional<Dialect> forced_dialect(const Settings& pool) {
  const std::optional<Dialect> sole = sole_dialect_of(*pool.algorithm);
  if (pool.url.is_http) return sole ? Dialect::get_block_template : Dialect::get_work;
  return sole ? sole : pool.url.dialect;
}

class Detection {
 public:
  explicit Detection(std::optional<Dialect> forced) : forced_(forced) {}

  /// In order, each on a connection of its own, until one logs in.
  [[nodiscard]] std::vector<Dialect> candidates() const {
    if (forced_) return {*forced_};
    if (failures_left_ > 0) return {order_.front()};
    return order_;
  }

  /// Only a job proves a dialect: others share the login of EthereumStratum/1.0.0.
  void record(Dialect dialect, bool got_job) {
    if (forced_) return;
    const auto place = std::ranges::find(order_, dialect);
    if (got_job) {
      std::rotate(order_.begin(), place, place + 1);
      failures_left_ = failures_to_forget;
    } else if (failures_left_ > 0) {
      --failures_left_;
    } else {
      std::rotate(place, place + 1, order_.end());
    }
  }

 private:
  /// A pool may have changed its software.
  static constexpr int failures_to_forget = 3;

  std::optional<Dialect> forced_;
  std::vector<Dialect> order_{Dialect::ethereum_stratum, Dialect::eth_proxy,
                              Dialect::ethereum_stratum_2, Dialect::classic_stratum};
  int failures_left_ = 0;  ///< While above 0, the first in the order is trusted.
};

}  // namespace dagmine::pool
