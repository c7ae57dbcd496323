// What is hashed, and what comes of it.
#pragma once

#include <cstdint>

#include "kernels/algo/hash.h"
#include "kernels/algo/target.h"

namespace dagmine {

/// The part of a job that a device needs, besides the dataset.
struct Work {
  Hash256 header;
  Target target;

  bool operator==(const Work&) const = default;
};

/// `count` nonces from `first` on.
struct NonceRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  [[nodiscard]] bool contains(std::uint64_t nonce) const { return nonce - first < count; }

  bool operator==(const NonceRange&) const = default;
};

struct HashResult {
  Hash256 mix_hash;
  Hash256 final_hash;

  bool operator==(const HashResult&) const = default;
};

struct Solution {
  std::uint64_t nonce = 0;
  HashResult result;

  bool operator==(const Solution&) const = default;
};

}  // namespace dagmine
