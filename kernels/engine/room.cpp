#include "kernels/engine/room.h"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/engine/engine.h"

namespace dagmine {

std::uint64_t capped(std::uint64_t limit, std::uint64_t option) {
  return option != 0 ? std::min(limit, option) : limit;
}

std::optional<std::string> lack_of_room(const DatasetSpec& spec, std::uint64_t free_bytes,
                                        std::uint64_t total_bytes) {
  const std::uint64_t needed = spec.dataset_bytes() + spec.cache_bytes();
  const std::uint64_t room = free_bytes != 0 ? free_bytes : total_bytes;
  if (needed <= room) return std::nullopt;
  // The need is rounded up and the room down, so that a near miss does not print as two equal
  // numbers.
  return fmt::format(
      "{} {} MiB, but only {} MiB of the device's {} MiB "
      "are free; {}",
      spec.cache_rows != 0 ? "the DAG and its light cache need" : "the DAG needs",
      (needed + mib - 1) / mib, room / mib, total_bytes / mib,
      needed <= total_bytes ? "close other programs that use the device"
                            : "only a smaller DAG fits this device");
}

std::optional<std::string> excess_over_cap(const DatasetSpec& spec,
                                           std::uint64_t max_dataset_bytes) {
  if (max_dataset_bytes == 0 || spec.dataset_bytes() <= max_dataset_bytes) return std::nullopt;
  return fmt::format("the DAG has {}, and --max-dataset allows {}",
                     format_size(spec.dataset_bytes()), format_size(max_dataset_bytes));
}

void require_room(const DatasetSpec& spec, std::uint64_t free_bytes, std::uint64_t total_bytes) {
  if (const auto lack = lack_of_room(spec, free_bytes, total_bytes)) throw DoesNotFit(*lack);
}

}  // namespace dagmine
