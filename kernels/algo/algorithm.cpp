#include "kernels/algo/algorithm.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace dagmine {
namespace {

constexpr Growth ethash_cache{.start = 1 << 18, .step = 1 << 11};
constexpr Growth ethash_dataset{.start = 1 << 23, .step = 1 << 16};

constexpr std::array table{
    Algorithm{.name = "ethash",
              .blocks_per_epoch = 30'000,
              .cache_rows = ethash_cache,
              .dataset_pages = ethash_dataset,
              .parents = 256,
              .bytes_per_hash = 8192},
    Algorithm{.name = "etchash",
              .blocks_per_epoch = 30'000,
              .long_epochs_from = 11'700'000,
              .cache_rows = ethash_cache,
              .dataset_pages = ethash_dataset,
              .parents = 256,
              .bytes_per_hash = 8192},
    // No chain uses this one: a dataset of 1 MiB runs the whole miner in milliseconds.
    Algorithm{.name = "ethash-tiny",
              .blocks_per_epoch = 30'000,
              .cache_rows = {.start = 1 << 8, .step = 1 << 4},
              .dataset_pages = {.start = 1 << 13, .step = 1 << 8},
              .parents = 256,
              .bytes_per_hash = 8192},
};

char lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

}  // namespace

std::span<const Algorithm> algorithms() {
  return table;
}

const Algorithm* find_algorithm(std::string_view name) {
  for (const Algorithm& algorithm : table) {
    if (std::ranges::equal(name, algorithm.name, {}, lower)) return &algorithm;
  }
  return nullptr;
}

const Algorithm& algorithm_named(std::string_view name) {
  if (const Algorithm* algorithm = find_algorithm(name)) return *algorithm;
  throw std::invalid_argument("unknown algorithm \"" + std::string(name) + "\"; use one of " +
                              algorithm_names());
}

std::string algorithm_names() {
  std::string names;
  for (const Algorithm& algorithm : table) {
    if (!names.empty()) names += ", ";
    names += algorithm.name;
  }
  return names;
}

}  // namespace dagmine
