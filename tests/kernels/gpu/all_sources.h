#pragma once

#include <vector>

#include "kernels/gpu/source.h"

namespace dagmine::test {

/// Every kernel as it is compiled for a real dataset, whole and in segments.
inline std::vector<gpu::Source> all_sources(gpu::CodePath path) {
  const DatasetSpec spec = dataset_of(algorithm_named("ethash"), {420, 420});
  const gpu::DatasetShape whole{spec, 1, spec.pages};
  const gpu::DatasetShape split{spec, 17, 129 << 14};
  const auto search = [&](const gpu::DatasetShape& shape, const char* algorithm,
                          std::uint32_t group_size, std::uint32_t in_flight) {
    return gpu::search_source(
        shape, path, {algorithm_named(algorithm), 1'500'000, group_size, in_flight, 48 * kib});
  };
  return {gpu::build_source(whole, path, 128),       search(whole, "ethash", 128, 8),
          search(split, "ethash", 256, 4),           search(whole, "kawpow", 256, 1),
          search(split, "meowpow", 128, 2),          search(split, "fishhash", 128, 2),
          gpu::ceiling_source(split, path, 256, 256)};
}

}  // namespace dagmine::test
