// Kernel sources: the shared text of device/, with a dataset's sizes as constants. Each modulo then
// compiles to a multiplication, and a dataset in one buffer pays nothing for segments.
#pragma once

#include <cstdint>

#include "kernels/algo/epoch.h"
#include "kernels/gpu/runtime.h"

namespace dagmine::gpu {

/// OpenCL promises 1024 bytes of kernel arguments, and each buffer takes 8.
inline constexpr std::uint32_t max_visible_segments = 112;

/// A dataset as kernels see it.
struct DatasetShape {
  DatasetSpec spec;
  std::uint32_t segments = 1;
  std::uint32_t segment_pages = 0;  ///< In each segment but the last.
};

/// Arguments: the segments, the light cache, and the first item. A thread builds one item.
Source build_source(const DatasetShape& shape, CodePath path, std::uint32_t group_size);
/// Arguments: the segments, then those of `job_arguments`. A thread tries one nonce.
Source search_source(const DatasetShape& shape, CodePath path, const Tuning& tuning);
/// Arguments: the segments, a mailbox and a seed.
Source ceiling_source(const DatasetShape& shape, CodePath path, std::uint32_t group_size);
inline constexpr std::uint64_t ceiling_bytes_per_thread = 64 * 16;

}  // namespace dagmine::gpu
