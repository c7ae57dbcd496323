#pragma once

#include <cstdint>

namespace dagmine {

/// Every solution that a device finds is in exactly one of these.
struct ShareCounts {
  std::uint64_t accepted = 0;
  std::uint64_t rejected = 0;
  std::uint64_t stale = 0;
  std::uint64_t invalid = 0;     ///< The device's answer was wrong, so it was never sent.
  std::uint64_t unanswered = 0;  ///< The pool gave no verdict.
  std::uint64_t dropped = 0;     ///< They came faster than they could be verified or sent.
  std::uint64_t pending = 0;     ///< With the verifier or the pool.

  [[nodiscard]] std::uint64_t found() const {
    return accepted + rejected + stale + invalid + unanswered + dropped + pending;
  }

  ShareCounts& operator+=(const ShareCounts& other) {
    accepted += other.accepted;
    rejected += other.rejected;
    stale += other.stale;
    invalid += other.invalid;
    unanswered += other.unanswered;
    dropped += other.dropped;
    pending += other.pending;
    return *this;
  }

  bool operator==(const ShareCounts&) const = default;
};

}  // namespace dagmine
