#include "pool/failover.h"

#include <algorithm>

namespace dagmine::pool {

Clock::duration Failover::record(TryResult result, double jitter) {
  if (result == TryResult::failed) {
    ++failures_[pool_];
  } else {
    std::ranges::fill(failures_, 0);
  }

  tries_ = result == TryResult::worked ? 0 : tries_ + 1;
  if (tries_ == tries_per_pool) {
    tries_ = 0;
    pool_ = (pool_ + 1) % failures_.size();
    if (failures_.size() > 1 && failures_[pool_] == 0) return Clock::duration::zero();
  }

  Clock::duration wait = timing_.first_retry;
  for (int i = 1; i < failures_[pool_] && wait < timing_.longest_retry; ++i) wait *= 2;
  wait = std::min(wait, timing_.longest_retry);
  return std::chrono::duration_cast<Clock::duration>(wait * (1 - jitter / 2));
}

}  // namespace dagmine::pool
