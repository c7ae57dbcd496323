// The table of algorithms. A chain's variant of a hash is a row here, not code.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace dagmine {

/// Sizes grow with the epoch: each is the largest prime not above `start + step * epoch`.
struct Growth {
  std::uint32_t start = 0;
  std::uint32_t step = 0;
};

struct Algorithm {
  std::string_view name;
  std::uint32_t blocks_per_epoch = 0;
  /// ECIP-1099: from this height on epochs are twice as long, and seeds advance two at a time.
  std::optional<std::uint64_t> long_epochs_from;
  Growth cache_rows;
  Growth dataset_pages;
  /// Cache rows mixed into each dataset item.
  std::uint32_t parents = 0;
  /// Dataset bytes that one hash reads.
  std::uint32_t bytes_per_hash = 0;
};

std::span<const Algorithm> algorithms();
/// Null if there is none of that name. Letter case does not matter.
const Algorithm* find_algorithm(std::string_view name);
/// Throws std::invalid_argument, with the names that exist, if there is none.
const Algorithm& algorithm_named(std::string_view name);
/// "ethash, etchash, ...", for messages.
std::string algorithm_names();

}  // namespace dagmine
