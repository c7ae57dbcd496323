// Which dialects to try on one pool. Wrong guesses count towards a ban, so a right one is kept.
#pragma once

#include <array>
#include <optional>
#include <set>
#include <vector>

#include "pool/settings.h"

namespace dagmine::pool {

/// In the order of a first try.
inline constexpr std::array detected_dialects{Dialect::ethereum_stratum, Dialect::eth_proxy,
                                              Dialect::ethereum_stratum_2,
                                              Dialect::classic_stratum};

/// Nothing if it has to be found out.
std::optional<Dialect> forced_dialect(const Settings& pool);

class Detection {
 public:
  explicit Detection(std::optional<Dialect> forced) : forced_(forced) {}

  /// What is left of a try that has been through `tried`, in order. Each gets a connection of its
  /// own, until the pool understands one.
  [[nodiscard]] std::vector<Dialect> candidates(const std::vector<Dialect>& tried = {}) const;
  void record(Dialect dialect, Recognition recognition);
  /// The one that the pool last understood, unless it has refused it since.
  [[nodiscard]] std::optional<Dialect> known() const { return known_; }

 private:
  /// A pool that has changed its software may only hang up, so another dialect gets a chance after
  /// this many tries with no answer.
  static constexpr int unanswered_per_guess = 4;

  [[nodiscard]] bool is_ruled_out(Dialect dialect) const;

  std::optional<Dialect> forced_;
  std::optional<Dialect> known_;
  int unanswered_ = 0;  ///< Tries in a row: in the known dialect, or since the last guess.
  std::set<Dialect> refused_;
  /// The one that was tried longest ago is first.
  std::vector<Dialect> order_{detected_dialects.begin(), detected_dialects.end()};
};

}  // namespace dagmine::pool
