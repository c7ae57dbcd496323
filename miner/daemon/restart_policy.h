#pragma once

#include <algorithm>

#include "base/clock.h"

namespace dagmine {

enum class Ending {
  blameless,      ///< We ended it, or it was killed from outside with its dataset loaded.
  fault,          ///< It crashed, hung, or was killed while it started or prepared a dataset.
  shortage,       ///< The host lacked memory, descriptors or threads. That never parks a device.
  wrong_answers,  ///< Wrong shares, or a damaged dataset.
};

/// When to start a device's worker again.
class RestartPolicy {
 public:
  /// This many failures in a row park the device.
  static constexpr int max_failures = 6;
  /// The fault may be temporary, so a parked device gets one try after this long.
  static constexpr std::chrono::minutes parked_for{10};
  /// Hashing for this long resets the count of failures. Wrong answers take longer to show.
  static constexpr std::chrono::seconds stable_after_fault{10};
  static constexpr std::chrono::minutes stable_after_wrong_answers{10};

  /// No delay at first, then 1 s and doubling, and then `parked_for`.
  Clock::duration delay_after(Ending ending, Clock::duration hashed_for) {
    const Clock::duration stable_after =
        ending == Ending::fault ? stable_after_fault : stable_after_wrong_answers;
    if (ending == Ending::shortage) {
      failures_ = 0;
      shortages_ = hashed_for >= stable_after_fault ? 1 : std::min(shortages_ + 1, max_failures);
      return doubled(shortages_);
    }
    if (ending == Ending::blameless) {
      failures_ = 0;
      return {};
    }
    failures_ = hashed_for >= stable_after ? 1 : std::min(failures_ + 1, max_failures);
    return parks() ? parked_for : doubled(failures_);
  }

  [[nodiscard]] bool parks() const { return failures_ == max_failures; }

 private:
  static Clock::duration doubled(int count) { return std::chrono::seconds((1 << (count - 1)) / 2); }

  int failures_ = 0;
  int shortages_ = 0;
};

}  // namespace dagmine
