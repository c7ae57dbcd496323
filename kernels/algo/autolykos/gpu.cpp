// The host's side of Autolykos's kernels.
#include <algorithm>
#include <cmath>

#include "kernels/algo/autolykos/reference.h"
#include "kernels/crypto/blake2b_compression.h"
#include "kernels/gpu/solver.h"
#include "kernels/gpu/source_text.h"

namespace dagmine::gpu {
namespace {

std::string define_blake2b() {
  return define("BLAKE2B_IV", fmt::format("{:#x}", fmt::join(blake2b_iv, ", "))) +
         define("BLAKE2B_PARAMETERS", blake2b_256_parameters) +
         define("BLAKE2B_SCHEDULE", fmt::format("{:#x}", fmt::join(blake2b_schedule, ", ")));
}

Source source(const DatasetShape& shape, CodePath path, const SearchSpec& search) {
  // Blackwell's code needs a few registers more than 128. Warps that claim for themselves, and so
  // drift apart, are 6% slower.
  return assemble("search", shape, path, {search.group_size, 2, search.hashes_in_flight},
                  define("RESIDENT_THREADS", "(__CUDA_ARCH__ < 1000 ? 512 : 384)") +
                      define("CLAIMS_BY_GROUP", 1) + define_blake2b() +
                      define_job(header_hash_words({}).size()),
                  {"blake2b.h", "batch.h", "autolykos.cl"});
}

Source table_source(const DatasetShape& shape, CodePath path, std::uint32_t group_size) {
  return assemble("build_table", shape, path, {group_size, 1, 1}, define_blake2b(),
                  {"blake2b.h", "build_table.cl"});
}

// Here `hashes_in_flight` counts the elements in flight for each of a thread's two hashes.
Choices choices(const Abilities& /*abilities*/) {
  return {.group_sizes = {128, 256, 64}, .hashes_in_flight = {4, 8, 2}};
}

// A hash is given up before it has read more than one element, so only its arithmetic is lost. A
// card can compute about twice as many hashes as its memory serves.
double partial_rate(double held_share) {
  return std::min(1.0, 2 * std::pow(held_share, 1 + autolykos_summands));
}

constexpr Solver solver{.source = source,
                        .header_words = header_hash_words,
                        .choices = choices,
                        .max_group_size = 256,
                        .partial_rate = partial_rate,
                        .table_source = table_source,
                        .has_mix_hash = false};

}  // namespace

extern constinit const Solver* const autolykos_solver = &solver;

}  // namespace dagmine::gpu
