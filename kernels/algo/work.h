// What is hashed, and what comes of it.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/algo/hash.h"
#include "kernels/algo/target.h"

namespace dagmine {

/// An Iron Fish block header. FishHash takes all of it, not a hash of it.
using BlockHeader = std::array<std::uint8_t, 180>;

/// The part of a job that a device needs, besides the dataset.
struct Work {
  /// With the period of `height`, it identifies the work. For FishHash it is a digest of `block`.
  Hash256 header;
  Target target;
  std::uint64_t height = 0;  ///< Picks KawPoW's program. The other families ignore it.
  BlockHeader block{};       ///< For FishHash only: see `fishhash_work`.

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
