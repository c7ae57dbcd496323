#include "kernels/cpu/routines.h"

#include "kernels/cpu/build_items.h"
#include "kernels/cpu/ethash.h"
#include "kernels/cpu/fishhash.h"
#include "kernels/cpu/kawpow.h"

namespace dagmine::cpu {
namespace {

template <class V>
[[gnu::always_inline]] inline void search(const Job& job, NonceRange nonces,
                                          std::vector<Solution>& solutions) {
  switch (job.algorithm->family) {
    case Family::ethash:
      return search_ethash<V>(job, nonces, solutions);
    case Family::kawpow:
      return search_kawpow<V>(job, nonces, solutions);
    case Family::fishhash:
      return search_fishhash<V>(job, nonces, solutions);
  }
}

template <std::size_t Rows>
std::uint32_t read_runs(std::span<const Row> dataset, std::uint64_t seed, std::uint32_t reads) {
  const auto next_run = [&] {
    seed = seed * 6364136223846793005 + 1442695040888963407;  // Knuth's MMIX generator.
    return prefetch<Rows>(dataset.data(),
                          static_cast<std::uint32_t>((seed >> 32) * (dataset.size() / Rows) >> 32));
  };
  const Row* ahead[in_flight];
  for (const Row*& run : ahead) run = next_run();
  std::uint32_t sum = 0;
  for (std::uint32_t i = 0; i < reads; ++i) {
    const Row*& run = ahead[i % in_flight];
    // A word of each cache line brings in all of it.
#pragma GCC unroll 4
    for (std::size_t row = 0; row < Rows; ++row) sum += run[row].words[0];
    run = next_run();
  }
  return sum;
}

// A target attribute, unlike a compiler flag, cannot leak AVX into shared inline functions.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and attributes.
#define DAGMINE_ROUTINES(name, register_bytes, attributes)                     \
  attributes void build_##name(const LightDataset& light, std::uint32_t first, \
                               std::span<Row> items) {                         \
    build_items<Vector<register_bytes>>(light, first, items);                  \
  }                                                                            \
  attributes void search_##name(const Job& job, NonceRange nonces,             \
                                std::vector<Solution>& solutions) {            \
    search<Vector<register_bytes>>(job, nonces, solutions);                    \
  }                                                                            \
  constexpr Routines name {                                                    \
    #name, build_##name, search_##name                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

DAGMINE_ROUTINES(portable, 16, );
#ifdef __x86_64__
DAGMINE_ROUTINES(avx2, 32, [[gnu::target("avx2,bmi2")]]);
DAGMINE_ROUTINES(avx512, 64, [[gnu::target("avx512f,bmi2")]]);
#endif

}  // namespace

std::vector<Routines> supported_routines() {
  std::vector<Routines> supported;
#ifdef __x86_64__
  if (__builtin_cpu_supports("bmi2")) {
    if (__builtin_cpu_supports("avx512f")) supported.push_back(avx512);
    if (__builtin_cpu_supports("avx2")) supported.push_back(avx2);
  }
#endif
  supported.push_back(portable);
  return supported;
}

std::uint32_t read_at_random(std::span<const Row> dataset, std::uint32_t bytes_per_read,
                             std::uint64_t seed, std::uint32_t reads) {
  return bytes_per_read == page_bytes ? read_runs<2>(dataset, seed, reads)
                                      : read_runs<kawpow_entry_items>(dataset, seed, reads);
}

}  // namespace dagmine::cpu
