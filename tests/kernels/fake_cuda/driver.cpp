// Device memory is host memory, and a launch has ended by the time that it returns.
#include <cuda.h>
#include <dlfcn.h>
#include <sys/mman.h>

#include <cstring>
#include <map>
#include <thread>
#include <vector>

#include "tests/kernels/fake_cuda/fake_cuda.h"
#include "tests/kernels/fake_cuda/warps.h"

dagmine::test::FakeCard& dagmine::test::fake_card() {
  static FakeCard card;
  return card;
}

namespace {

using dagmine::test::fake_card;

std::map<CUdeviceptr, std::size_t> allocations;

template <class Value>
CUresult give(Value* out, std::type_identity_t<Value> value) {
  *out = value;
  return CUDA_SUCCESS;
}

void* host(CUdeviceptr address) {
  return reinterpret_cast<void*>(address);
}

bool claim(std::size_t size) {
  auto& card = fake_card();
  if (size > card.max_buffer_bytes || card.used_bytes + size > card.memory_bytes) return false;
  card.used_bytes += size;
  ++card.allocations;
  return true;
}

CUresult result_of(bool succeeded, CUresult failure = CUDA_ERROR_INVALID_VALUE) {
  return succeeded ? CUDA_SUCCESS : failure;
}

}  // namespace

// clang-format off
CUresult cuInit(unsigned) { return CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int* version) { return give(version, 13000); }
CUresult cuDeviceGetCount(int* count) { return give(count, 1); }
CUresult cuDeviceGet(CUdevice* device, int index) { return give(device, index); }
CUresult cuDeviceTotalMem(size_t* size, CUdevice) { return give(size, fake_card().memory_bytes); }
CUresult cuDevicePrimaryCtxSetFlags(CUdevice, unsigned) { return CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRetain(CUcontext*, CUdevice) { return CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRelease(CUdevice) { return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext) { return CUDA_SUCCESS; }
CUresult cuStreamCreate(CUstream*, unsigned) { return CUDA_SUCCESS; }
CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute, int) { return CUDA_SUCCESS; }
CUresult cuStreamDestroy(CUstream) { return CUDA_SUCCESS; }
CUresult cuMemRelease(CUmemGenericAllocationHandle) { return CUDA_SUCCESS; }
CUresult cuMemHostAlloc(void** memory, size_t size, unsigned) { return give(memory, std::malloc(size)); }
// clang-format on

CUresult cuGetErrorName(CUresult error, const char** name) {
  return give(name, error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : nullptr);
}

CUresult cuDeviceGetName(char* name, int size, CUdevice) {
  std::strncpy(name, "Fake GPU", size);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute name, CUdevice) {
  const std::map<CUdevice_attribute, int> known{
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 9},
      {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 0x2a},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 4},
      {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
      {CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, fake_card().drives_display},
      {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, fake_card().can_cooperate},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 227 * 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
      {CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, fake_card().can_map}};
  return give(value, known.contains(name) ? known.at(name) : 0);
}

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  *total = fake_card().memory_bytes;
  return give(free, *total - fake_card().used_bytes);
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  if (!claim(size)) return CUDA_ERROR_OUT_OF_MEMORY;
  *address = reinterpret_cast<CUdeviceptr>(std::malloc(size));
  allocations[*address] = size;
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  fake_card().used_bytes -= allocations.extract(address).mapped();
  return cuMemFreeHost(host(address));
}

CUresult cuMemFreeHost(void* memory) {
  std::free(memory);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t size) {
  std::memcpy(host(to), from, size);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t size) {
  std::memcpy(to, host(from), size);
  return CUDA_SUCCESS;
}

CUresult cuMemGetAllocationGranularity(size_t* size, const CUmemAllocationProp*,
                                       CUmemAllocationGranularity_flags) {
  return give(size, fake_card().page_bytes);
}

CUresult cuMemAddressReserve(CUdeviceptr* address, size_t size, size_t, CUdeviceptr,
                             unsigned long long) {
  return give(address, reinterpret_cast<CUdeviceptr>(
                           mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)));
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t size) {
  return result_of(munmap(host(address), size) == 0);
}

CUresult cuMemCreate(CUmemGenericAllocationHandle*, size_t size, const CUmemAllocationProp*,
                     unsigned long long) {
  if (size % fake_card().page_bytes != 0) return CUDA_ERROR_INVALID_VALUE;
  return result_of(claim(size), CUDA_ERROR_OUT_OF_MEMORY);
}

CUresult cuMemMap(CUdeviceptr address, size_t, size_t, CUmemGenericAllocationHandle,
                  unsigned long long) {
  return result_of(address % fake_card().page_bytes == 0);
}

CUresult cuMemUnmap(CUdeviceptr, size_t size) {
  fake_card().used_bytes -= size;
  return CUDA_SUCCESS;
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t size, const CUmemAccessDesc*, size_t) {
  return result_of(mprotect(host(address), size, PROT_READ | PROT_WRITE) == 0);
}

CUresult cuModuleLoadData(CUmodule* module, const void* path) {
  *module = static_cast<CUmodule>(dlopen(static_cast<const char*>(path), RTLD_NOW));
  return result_of(*module != nullptr);
}

CUresult cuModuleUnload(CUmodule module) {
  return result_of(dlclose(module) == 0);
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char*) {
  return give(function, static_cast<CUfunction>(dlsym(module, "shim_entry")));
}

CUresult cuStreamQuery(CUstream) {
  ++fake_card().stream_queries;
  return result_of(!fake_card().has_faulted, CUDA_ERROR_ILLEGAL_ADDRESS);
}

CUresult cuStreamSynchronize(CUstream stream) {
  return cuStreamQuery(stream);
}

CUresult cuStreamWriteValue32(CUstream, CUdeviceptr address, cuuint32_t value, unsigned) {
  if (!fake_card().can_write_values) return CUDA_ERROR_NOT_SUPPORTED;
  if (!fake_card().has_faulted) std::memcpy(host(address), &value, sizeof value);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned, unsigned, unsigned threads,
                        unsigned, unsigned, unsigned, CUstream, void** arguments, void**) {
  const auto kernel = reinterpret_cast<void (*)(void**)>(function);
  fake_card().launched_threads = blocks * threads;
  fake_card().before_launch();
  for (unsigned block = 0; block < blocks; ++block) {
    dagmine::test::run_block(block, blocks, threads, [&] { kernel(arguments); });
  }
  return CUDA_SUCCESS;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction, int, size_t) {
  return give(blocks, 1);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned blocks, unsigned, unsigned,
                                   unsigned threads, unsigned, unsigned, unsigned, CUstream,
                                   void** arguments) {
  const auto kernel = reinterpret_cast<void (*)(void**)>(function);
  std::vector<std::jthread> running;
  for (unsigned block = fake_card().lost_blocks; block < blocks; ++block) {
    running.emplace_back(dagmine::test::run_block, block, blocks, threads,
                         [&] { kernel(arguments); });
  }
  return CUDA_SUCCESS;
}
