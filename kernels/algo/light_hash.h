// The reference code of every algorithm, behind one call.
#pragma once

#include <cstdint>

#include "kernels/algo/algorithm.h"
#include "kernels/algo/dataset.h"
#include "kernels/algo/work.h"

namespace dagmine {

/// Light verification: computes only the items that this hash reads. Takes a few milliseconds.
HashResult light_hash(const Algorithm& algorithm, const LightDataset& dataset, const Work& work,
                      std::uint64_t nonce);

/// Whether each nonce has the same hash in both. The targets play no part.
bool hashes_alike(const Algorithm& algorithm, const Work& one, const Work& other);

/// Work that belongs to no chain, for checks and measurements. Each `seed` gives other work.
Work made_up_work(const Algorithm& algorithm, const Hash256& seed, std::uint64_t height,
                  const Target& target);

}  // namespace dagmine
