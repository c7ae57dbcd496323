#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <memory>

#include "kernels/algo/family.h"
#include "pool/demo/server.h"
#include "pool/job.h"
#include "tests/support/owned_dataset.h"

namespace dagmine::pool {

inline constexpr std::array pool_dialects{
    Dialect::ethereum_stratum, Dialect::eth_proxy, Dialect::ethereum_stratum_2,
    Dialect::classic_stratum,  Dialect::kawpow,    Dialect::iron_fish};

/// Names the cases of a test that takes a dialect.
inline constexpr auto dialect_label = [](const auto& test) {
  std::string label(to_string(test.param));
  std::erase_if(label, [](char letter) { return std::isalnum(letter) == 0; });
  return label;
};

inline const Algorithm& tiny(Dialect dialect = Dialect::eth_proxy) {
  if (dialect == Dialect::zano) return algorithm_named("progpowz");  // It has no tiny form.
  return *std::ranges::find_if(algorithms(), [&](const Algorithm& algorithm) {
    return algorithm.is_tiny() && job_form_of(algorithm) == row_of(dialect).job_form;
  });
}

inline demo::EpochData tiny_epoch(std::uint32_t number, const Algorithm& algorithm = tiny()) {
  const Epoch epoch{number, number};
  const auto owner = std::make_shared<test::OwnedDataset>(dataset_of(algorithm, epoch));
  return {.epoch = epoch, .dataset = owner->light(), .owner = owner};
}

/// The job's first nonce that meets its target, or that misses it.
inline Solution solve(const Job& job, bool meets = true) {
  const demo::EpochData epoch = tiny_epoch(job.epoch.number, *job.algorithm);
  for (std::uint64_t nonce = job.extranonce.range().first;; ++nonce) {
    const Solution result = reference_solution(*job.algorithm, epoch.dataset, job.work, nonce);
    if (job.work.target.is_met_by(result.final_hash) == meets) return result;
  }
}

}  // namespace dagmine::pool
