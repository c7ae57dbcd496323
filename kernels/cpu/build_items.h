// Dataset building. It takes turns among many items, and prefetches each one's next parent a whole
// turn ahead.
#pragma once

#include <algorithm>
#include <span>

#include "kernels/cpu/lanes.h"

namespace dagmine::cpu {

template <class V>
[[gnu::always_inline]] inline void build_items(const LightDataset& light, std::uint32_t first,
                                               std::span<Row> items) {
  const Modulo row_of(light.spec.cache_rows);
  const Row* cache = light.cache.data();
  for (std::size_t done = 0; done < items.size(); done += in_flight, first += in_flight) {
    Row mix[in_flight];
    const Row* parent[in_flight];
    for (std::uint32_t i = 0; i < in_flight; ++i) {
      mix[i] = cache[row_of(first + i)];
      mix[i].words[0] ^= first + i;
    }
    keccak_each<V>(mix, mix);
    for (std::uint32_t i = 0; i < in_flight; ++i) {
      parent[i] = prefetch<1>(cache, row_of(fnv(first + i, mix[i].words[0])));
    }
    for (std::uint32_t step = 1; step <= light.spec.parents; ++step) {
#pragma GCC unroll 4
      for (std::uint32_t i = 0; i < in_flight; ++i) {
        const std::uint32_t word = next_word(&mix[i], parent[i], step % 16);
        fnv_into<V>(mix[i], *parent[i]);
        parent[i] = prefetch<1>(cache, row_of(fnv((first + i) ^ step, word)));
      }
    }
    keccak_each<V>(mix, mix);
    std::copy_n(mix, std::min<std::size_t>(in_flight, items.size() - done), &items[done]);
  }
}

}  // namespace dagmine::cpu
