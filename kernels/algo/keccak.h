// The original Keccak, whose padding differs from SHA-3's.
#pragma once

#include <cstddef>
#include <span>

#include "kernels/algo/hash.h"

namespace dagmine {

Hash256 keccak256(std::span<const std::byte> message);
Row keccak512(std::span<const std::byte> message);
/// The same for exactly one row, faster.
Row keccak512(const Row& row);

template <class Value>
std::span<const std::byte> bytes_of(const Value& value) {
  return std::as_bytes(std::span(&value, 1));
}

}  // namespace dagmine
