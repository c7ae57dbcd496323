// The host's side of device/kawpow.cl: a period's program as source, and the kernel's local memory.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/algo/kawpow_program.h"

namespace dagmine::gpu {

/// Defines the macros that device/kawpow_operations.h describes.
std::string print_program(const KawpowProgram& program);

/// Four lanes a thread measured 6% slower than two.
inline constexpr std::uint32_t max_lanes_each = 2;

struct KawpowGroup {
  std::uint32_t lanes_each;  ///< Of a hash's 16, in each thread.
  /// As many as fit, from 1 to 8, while 1,024 lanes still share a compute unit's local memory.
  std::uint32_t table_copies;
  std::uint32_t local_bytes;
  bool fills_a_compute_unit;
};

KawpowGroup plan_kawpow_group(std::uint32_t group_size, std::uint32_t hashes_in_flight,
                              std::uint64_t local_memory_bytes);

}  // namespace dagmine::gpu
