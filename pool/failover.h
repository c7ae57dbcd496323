// Which pool to try next, and when.
#pragma once

#include <cstddef>
#include <vector>

#include "pool/timing.h"

namespace dagmine::pool {

enum class TryResult {
  failed,  ///< It gave no job.
  brief,   ///< It gave a job, and ended before it had been of use.
  worked,
};

class Failover {
 public:
  static constexpr int tries_per_pool = 3;

  Failover(std::size_t pools, const Timing& timing) : timing_(timing), failures_(pools) {}

  [[nodiscard]] std::size_t pool() const { return pool_; }

  /// Takes the result of a try on `pool()`, and gives the wait before the next. `jitter`, from 0
  /// to 1, takes off up to half, so that a farm's rigs do not all return at once.
  Clock::duration record(TryResult result, double jitter);

 private:
  Timing timing_;
  std::vector<int> failures_;  ///< For each pool, since any pool last gave a job.
  std::size_t pool_ = 0;
  int tries_ = 0;  ///< On `pool_`, since it last worked.
};

}  // namespace dagmine::pool
