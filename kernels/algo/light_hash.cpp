#include "kernels/algo/light_hash.h"

#include <cstring>

#include "kernels/algo/ethash.h"
#include "kernels/algo/fishhash.h"
#include "kernels/algo/kawpow.h"
#include "kernels/algo/keccak.h"

namespace dagmine {

HashResult light_hash(const Algorithm& algorithm, const LightDataset& dataset, const Work& work,
                      std::uint64_t nonce) {
  switch (algorithm.family) {
    case Family::ethash:
      return ethash(dataset, work.header, nonce);
    case Family::kawpow:
      return KawpowHash(algorithm.kawpow, dataset, work.height, work.header, nonce).finish();
    case Family::fishhash:
      break;
  }
  return fishhash(dataset, bytes_of(with_nonce(work.block, nonce)));
}

bool hashes_alike(const Algorithm& algorithm, const Work& one, const Work& other) {
  return one.header == other.header &&
         algorithm.period_at(one.height) == algorithm.period_at(other.height);
}

Work made_up_work(const Algorithm& algorithm, const Hash256& seed, std::uint64_t height,
                  const Target& target) {
  Hash256 noise = keccak256(bytes_of(seed));
  if (algorithm.family != Family::fishhash) {
    return {.header = noise, .target = target, .height = height};
  }
  BlockHeader block{};
  for (std::size_t i = 0; i < block.size(); ++i) {
    if (i % noise.bytes.size() == 0) noise = keccak256(bytes_of(noise));
    block[i] = noise.bytes[i % noise.bytes.size()];
  }
  std::memcpy(&block[fishhash_height_offset], &height, sizeof(std::uint32_t));
  return fishhash_work(block, target);
}

}  // namespace dagmine
