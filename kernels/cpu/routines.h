// The CPU's inner loops, compiled once for each instruction set.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "kernels/algo/dataset.h"
#include "kernels/algo/work.h"

namespace dagmine::cpu {

/// All that a search reads.
struct Job {
  const Algorithm* algorithm = nullptr;
  std::span<const Row> dataset;
  Work work;
  KawpowProgram program;  ///< Of the work's period, for that family.
};

struct Routines {
  std::string_view name;
  /// Computes `items`, the first of which has the number `first`.
  void (*build)(const LightDataset& light, std::uint32_t first, std::span<Row> items);
  /// Appends the nonces that meet the target's leading bits.
  void (*search)(const Job& job, NonceRange nonces, std::vector<Solution>& solutions);
};

/// Those that this processor can run, fastest first. The last is always "portable".
std::vector<Routines> supported_routines();

/// Makes `reads` reads at random, each of a page or of an entry as `bytes_per_read` says. The
/// result only keeps them from being optimised away.
std::uint32_t read_at_random(std::span<const Row> dataset, std::uint32_t bytes_per_read,
                             std::uint64_t seed, std::uint32_t reads);

}  // namespace dagmine::cpu
