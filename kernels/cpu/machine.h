// The processor and memory that this process may use.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "kernels/device_info.h"

namespace dagmine::cpu {

/// The tightest limits of a process's cgroup and those above it.
struct CgroupLimits {
  std::optional<std::uint32_t> cores;  ///< The CPU quota, rounded up.
  std::optional<std::uint64_t> memory_bytes;
};

/// `root` holds proc/ and sys/. Both versions of cgroups are understood.
CgroupLimits cgroup_limits(const std::filesystem::path& root = "/");

std::uint64_t available_memory_bytes(const std::filesystem::path& meminfo = "/proc/meminfo");

/// `compute_units` and the memory sizes respect the affinity mask and the cgroup.
DeviceInfo describe_machine();

}  // namespace dagmine::cpu
