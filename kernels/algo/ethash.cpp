#include "kernels/algo/ethash.h"

#include "kernels/algo/keccak.h"

namespace dagmine {
namespace {

using Page = std::array<std::uint32_t, 32>;

Page join(const Row& low, const Row& high) {
  return std::bit_cast<Page>(std::array{low, high});
}

Hash256 fold(const Page& mix) {
  std::array<std::uint32_t, 8> words{};
  for (std::size_t k = 0; k < words.size(); ++k) {
    words[k] = fnv(fnv(fnv(mix[4 * k], mix[4 * k + 1]), mix[4 * k + 2]), mix[4 * k + 3]);
  }
  return std::bit_cast<Hash256>(words);
}

}  // namespace

HashResult ethash(const LightDataset& dataset, const Hash256& header, std::uint64_t nonce) {
  const struct {
    Hash256 header;
    std::uint64_t nonce;
  } opening{header, nonce};
  const Row seed = keccak512(bytes_of(opening));

  Page mix = join(seed, seed);
  for (std::uint32_t t = 0; t < ethash_accesses; ++t) {
    const std::uint32_t index = fnv(t ^ seed.words[0], mix[t % mix.size()]) % dataset.spec.pages;
    const Page page = join(dataset_item(dataset, 2 * index), dataset_item(dataset, 2 * index + 1));
    for (std::size_t k = 0; k < mix.size(); ++k) mix[k] = fnv(mix[k], page[k]);
  }

  const struct {
    std::array<std::uint32_t, 16> seed;
    Hash256 mix_hash;
  } closing{seed.words, fold(mix)};
  return {.mix_hash = closing.mix_hash, .final_hash = keccak256(bytes_of(closing))};
}

}  // namespace dagmine
