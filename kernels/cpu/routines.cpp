#include "kernels/cpu/routines.h"

#include "kernels/cpu/loops.h"

namespace dagmine::cpu {
namespace {

// A target attribute, unlike a compiler flag, cannot leak AVX into shared inline functions.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and attributes.
#define DAGMINE_ROUTINES(name, register_bytes, attributes)                                         \
  attributes void build_##name(const LightDataset& light, std::uint32_t first,                     \
                               std::span<Row> items) {                                             \
    build_items<Vector<register_bytes>>(light, first, items);                                      \
  }                                                                                                \
  attributes void search_##name(std::span<const Row> dataset, const Work& work, NonceRange nonces, \
                                std::vector<Solution>& solutions) {                                \
    search_ethash<Vector<register_bytes>>(dataset, work, nonces, solutions);                       \
  }                                                                                                \
  constexpr Routines name {                                                                        \
    #name, build_##name, search_##name                                                             \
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

std::uint32_t read_at_random(std::span<const Row> dataset, std::uint64_t seed,
                             std::uint32_t pages) {
  const auto next_page = [&] {
    seed = seed * 6364136223846793005 + 1442695040888963407;  // Knuth's MMIX generator.
    return prefetch_page(dataset.data(),
                         static_cast<std::uint32_t>((seed >> 32) * (dataset.size() / 2) >> 32));
  };
  const Row* ahead[in_flight];
  for (const Row*& page : ahead) page = next_page();
  std::uint32_t sum = 0;
  for (std::uint32_t i = 0; i < pages; ++i) {
    const Row*& page = ahead[i % in_flight];
    sum += page[0].words[0] + page[1].words[0];  // A word of each cache line brings in all of it.
    page = next_page();
  }
  return sum;
}

}  // namespace dagmine::cpu
