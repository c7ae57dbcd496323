#include "pool/client/detection.h"

#include <algorithm>
#include <functional>

namespace dagmine::pool {

std::optional<Dialect> forced_dialect(const Settings& pool) {
  const std::optional<Dialect> sole = sole_dialect_of(*pool.algorithm);
  if (pool.url.is_http) return node_dialect_of(*pool.algorithm);
  return sole ? sole : pool.url.dialect;
}

std::vector<Dialect> Detection::candidates(const std::vector<Dialect>& tried) const {
  if (forced_) return tried.empty() ? std::vector{*forced_} : std::vector<Dialect>{};
  if (known_ && tried.empty()) return {*known_};

  const auto is_refused = std::bind_front(&Detection::is_ruled_out, this);
  std::vector<Dialect> left;
  std::vector<Dialect> refused;
  for (const Dialect dialect : order_) {
    if (std::ranges::count(tried, dialect) > 0) continue;
    (is_refused(dialect) ? refused : left).push_back(dialect);
  }
  if (known_) {
    const bool may_guess = tried.size() == 1 && unanswered_ % unanswered_per_guess == 0;
    left.resize(may_guess && !left.empty() ? 1 : 0);
  } else if (!refused.empty() && std::ranges::none_of(tried, is_refused)) {
    // A refusal may have been misread, but a try risks only one more.
    const bool has_no_other = tried.empty() && left.empty();
    if (has_no_other || unanswered_ >= unanswered_per_guess) left.push_back(refused.front());
  }
  return left;
}

void Detection::record(Dialect dialect, Recognition recognition) {
  const auto place = std::ranges::find(order_, dialect);
  if (forced_ || place == order_.end()) return;
  std::rotate(place, place + 1, order_.end());
  if (!known_ && is_ruled_out(dialect)) unanswered_ = 0;

  if (recognition == Recognition::understood) {
    known_ = dialect;
    unanswered_ = 0;
    refused_.erase(dialect);
  } else if (recognition == Recognition::unknown) {
    if (!known_ || known_ == dialect) ++unanswered_;
  } else {
    if (known_ == dialect) {
      known_.reset();
      refused_.clear();
      order_.assign(detected_dialects.begin(), detected_dialects.end());
    }
    refused_.insert(dialect);
  }
}

bool Detection::is_ruled_out(Dialect dialect) const {
  // These two have the same methods, so the second is worth a try only when nothing else is left.
  const bool is_unlikely = dialect == Dialect::classic_stratum &&
                           refused_.contains(Dialect::ethereum_stratum) &&
                           refused_.size() < detected_dialects.size() - 1;
  return refused_.contains(dialect) || is_unlikely;
}

}  // namespace dagmine::pool
