// The light cache, and the dataset items that follow from it.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/algo/epoch.h"
#include "kernels/algo/hash.h"

namespace dagmine {

inline constexpr std::uint32_t fnv_prime = 0x01000193;

constexpr std::uint32_t fnv(std::uint32_t a, std::uint32_t b) {
  return (a * fnv_prime) ^ b;
}

/// A dataset in its light form: enough to compute any item. It does not own the rows.
struct LightDataset {
  DatasetSpec spec;
  std::span<const Row> cache;
};

/// Fills all of `cache`. It is serial by design, and takes seconds for today's epochs.
void build_light_cache(const Hash256& seed, std::span<Row> cache);

Row dataset_item(const LightDataset& dataset, std::uint32_t index);

}  // namespace dagmine
