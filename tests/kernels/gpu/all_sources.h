#pragma once

#include <vector>

#include "kernels/gpu/source.h"

namespace dagmine::test {

/// Every kernel as it is compiled for a real dataset, whole and in segments.
inline std::vector<gpu::Source> all_sources(gpu::CodePath path) {
  const DatasetSpec spec = dataset_of(algorithm_named("ethash"), {420, 420});
  const gpu::DatasetShape whole{spec, 1, spec.pages};
  const gpu::DatasetShape split{spec, 17, 129 << 14};
  return {gpu::build_source(whole, path, 128), gpu::search_source(whole, path, {128, 8}),
          gpu::search_source(split, path, {256, 4}), gpu::ceiling_source(split, path, 256)};
}

}  // namespace dagmine::test
