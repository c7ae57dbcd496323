#pragma once

#include <optional>

#include "miner/clock.h"

namespace dagmine {

/// When to start a device's worker again.
class RestartPolicy {
 public:
  /// This many failures in a row park the device.
  static constexpr int max_failures = 6;
  /// A worker that hashed for this long ends the row.
  static constexpr std::chrono::seconds proof_of_health{10};

  /// Returns the delay: none at first, then 1 s and doubling. Nothing means park the device.
  std::optional<Clock::duration> after_failure(Clock::duration hashed_for) {
    failures_ = hashed_for >= proof_of_health ? 1 : failures_ + 1;
    if (failures_ >= max_failures) return std::nullopt;
    return std::chrono::seconds((1 << (failures_ - 1)) / 2);
  }

 private:
  int failures_ = 0;
};

}  // namespace dagmine
