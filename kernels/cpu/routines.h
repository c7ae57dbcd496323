// The CPU's inner loops, compiled once for each instruction set.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "kernels/algo/dataset.h"
#include "kernels/algo/work.h"

namespace dagmine::cpu {

struct Routines {
  std::string_view name;
  /// Computes `items`, the first of which has the number `first`.
  void (*build)(const LightDataset& light, std::uint32_t first, std::span<Row> items);
  /// Appends the nonces that meet the target's leading bits.
  void (*search)(std::span<const Row> dataset, const Work& work, NonceRange nonces,
                 std::vector<Solution>& solutions);
};

/// Those that this processor can run, fastest first. The last is always "portable".
std::vector<Routines> supported_routines();

/// Reads `pages` pages at random. The result only keeps the reads from being optimised away.
std::uint32_t read_at_random(std::span<const Row> dataset, std::uint64_t seed, std::uint32_t pages);

}  // namespace dagmine::cpu
