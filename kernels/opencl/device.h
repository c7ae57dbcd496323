// What OpenCL says of its devices, vendors' extensions included.
#pragma once

#include <vector>

#include "kernels/gpu/runtime.h"
#include "kernels/opencl/api.h"

namespace dagmine::opencl {

/// The devices of every platform that the loader offers.
std::vector<cl_device_id> all_devices();

DeviceInfo describe(cl_device_id device, std::uint32_t index);
/// 0 unless the vendor has an extension for it.
std::uint64_t free_memory_bytes(cl_device_id device);
/// Fastest first, and the portable one last.
std::vector<gpu::CodePath> code_paths(cl_device_id device);
bool is_nvidia(cl_device_id device);

}  // namespace dagmine::opencl
