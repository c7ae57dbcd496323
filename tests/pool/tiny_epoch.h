#pragma once

#include <memory>

#include "kernels/algo/ethash.h"
#include "pool/demo/server.h"
#include "pool/job.h"
#include "tests/support/owned_dataset.h"

namespace dagmine::pool {

inline const Algorithm& tiny() {
  return algorithm_named("ethash-tiny");
}

inline demo::EpochData tiny_epoch(std::uint32_t number) {
  const Epoch epoch{number, number};
  const auto owner = std::make_shared<test::OwnedDataset>(dataset_of(tiny(), epoch));
  return {.epoch = epoch, .dataset = owner->light(), .owner = owner};
}

/// The job's first nonce that meets its target, or that misses it.
inline Solution solve(const Job& job, bool meets = true) {
  const demo::EpochData epoch = tiny_epoch(job.epoch.number);
  for (std::uint64_t nonce = job.prefix.range().first;; ++nonce) {
    const HashResult result = ethash(epoch.dataset, job.work.header, nonce);
    if (job.work.target.is_met_by(result.final_hash) == meets) return {nonce, result};
  }
}

}  // namespace dagmine::pool
