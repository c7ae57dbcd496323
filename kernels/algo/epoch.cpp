#include "kernels/algo/epoch.h"

#include <algorithm>
#include <vector>

#include "kernels/algo/keccak.h"

namespace dagmine {
namespace {

const std::vector<Hash256>& seed_chain() {
  static const std::vector<Hash256> chain = [] {
    std::vector<Hash256> seeds(2 * (max_epoch + 1));
    for (std::size_t i = 1; i < seeds.size(); ++i) seeds[i] = keccak256(bytes_of(seeds[i - 1]));
    return seeds;
  }();
  return chain;
}

bool is_prime(std::uint32_t number) {
  for (std::uint64_t divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return true;
}

std::uint32_t size_at(Growth growth, Epoch epoch) {
  return largest_prime_up_to(growth.start + growth.step * epoch.number);
}

}  // namespace

std::optional<Epoch> epoch_at_height(const Algorithm& algorithm, std::uint64_t height) {
  const bool is_long = algorithm.long_epochs_from && height >= *algorithm.long_epochs_from;
  const std::uint64_t stretch = is_long ? 2 : 1;
  const std::uint64_t number = height / (stretch * algorithm.blocks_per_epoch);
  if (number > max_epoch) return std::nullopt;
  return Epoch{.number = static_cast<std::uint32_t>(number),
               .seed_index = static_cast<std::uint32_t>(number * stretch)};
}

std::optional<Epoch> epoch_numbered(const Algorithm& algorithm, std::uint64_t number) {
  if (number > max_epoch) return std::nullopt;
  const std::uint64_t height = number * algorithm.blocks_per_epoch;
  const bool is_long = algorithm.long_epochs_from && 2 * height >= *algorithm.long_epochs_from;
  return epoch_at_height(algorithm, is_long ? 2 * height : height);
}

std::optional<Epoch> epoch_with_seed(const Algorithm& algorithm, const Hash256& seed) {
  const auto& chain = seed_chain();
  const auto found = std::ranges::find(chain, seed);
  if (found == chain.end()) return std::nullopt;
  return epoch_at_height(algorithm, (found - chain.begin()) * algorithm.blocks_per_epoch);
}

Hash256 seed_of(Epoch epoch) {
  return seed_chain().at(epoch.seed_index);
}

std::uint64_t first_height_of(const Algorithm& algorithm, Epoch epoch) {
  return std::uint64_t{epoch.seed_index} * algorithm.blocks_per_epoch;
}

DatasetSpec dataset_of(const Algorithm& algorithm, Epoch epoch) {
  return {.seed = seed_of(epoch),
          .cache_rows = size_at(algorithm.cache_rows, epoch),
          .pages = size_at(algorithm.dataset_pages, epoch),
          .parents = algorithm.parents};
}

std::uint32_t largest_prime_up_to(std::uint32_t bound) {
  while (!is_prime(bound)) --bound;
  return bound;
}

}  // namespace dagmine
