#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "kernels/algo/epoch.h"

namespace dagmine {

/// A limit, lowered by an option for which 0 means no cap.
std::uint64_t capped(std::uint64_t limit, std::uint64_t option);

/// Why the dataset and its light cache do not fit in free memory, with the numbers and what to try.
/// Free memory of 0 is unknown, and all of the memory is then assumed free.
std::optional<std::string> lack_of_room(const DatasetSpec& spec, std::uint64_t free_bytes,
                                        std::uint64_t total_bytes);
/// The same for `EngineOptions::max_dataset_bytes`.
std::optional<std::string> excess_over_cap(const DatasetSpec& spec,
                                           std::uint64_t max_dataset_bytes);
/// Throws `lack_of_room` as DoesNotFit.
void require_room(const DatasetSpec& spec, std::uint64_t free_bytes, std::uint64_t total_bytes);

}  // namespace dagmine
