#include "kernels/backends/cuda/runtime.h"

#include <fmt/format.h>

#include <array>
#include <set>
#include <utility>

#include "base/os/drivers.h"
#include "base/os/pci.h"
#include "kernels/backends/cuda/compiler.h"
#include "kernels/backends/cuda/end_marker.h"
#include "kernels/backends/cuda/memory.h"
#include "kernels/gpu/compilation.h"

namespace dagmine::cuda {
namespace {

CUdevice device_at(std::uint32_t index) {
  CUdevice device = 0;
  check(api().cuDeviceGet(&device, static_cast<int>(index)), "find the device");
  return device;
}

int driver_version() {
  int version = 0;
  check(api().cuDriverGetVersion(&version), "give its version");
  return version;
}

int architecture_of(CUdevice device) {
  return 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
         attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}

Compiler compiler_for(CUdevice device) {
  return {architecture_of(device), driver_version()};
}

DeviceInfo describe(std::uint32_t index) {
  const CUdevice device = device_at(index);
  const auto number = [&](CUdevice_attribute name) {
    return static_cast<std::uint32_t>(attribute(device, name));
  };
  std::array<char, 256> name{};
  check(api().cuDeviceGetName(name.data(), name.size() - 1, device), "name the device");
  std::size_t memory = 0;
  check(api().cuDeviceTotalMem(&memory, device), "size the device's memory");
  return {
      .backend = Backend::cuda,
      .index = index,
      .is_gpu = true,
      .is_integrated = number(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0,
      .name = name.data(),
      .vendor = "NVIDIA",
      .driver = fmt::format("CUDA {}.{}", driver_version() / 1000, driver_version() % 1000 / 10),
      .pci_address = format_pci_address(number(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
                                        number(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID),
                                        number(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID), 0),
      .compute_units = number(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .warp_size = number(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
      .max_group_size = number(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .total_memory_bytes = memory,
      .max_buffer_bytes = memory,
      .cache_bytes = number(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
      .local_memory = "dedicated"};
}

gpu::Abilities abilities_of(CUdevice device, const std::string& pci_address) {
  // The clock is in kHz, and memory transfers twice in each cycle.
  const double transfers = 2e3 * attribute(device, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE);
  return {.code_paths = {gpu::nvidia_warp_memory, gpu::nvidia_shuffle, gpu::local_memory},
          .local_memory_bytes = static_cast<std::uint64_t>(
              attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)),
          .matrix_rows = gpu::matrix_rows_of(architecture_of(device)),
          // Acquire and release came with 7.0.
          .can_cooperate = attribute(device, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH) != 0 &&
                           architecture_of(device) >= 70,
          .can_end_early = true,
          .overlaps_engines = true,  // They all use the card's primary context.
          // X and Windows set the time limit. Wayland does not.
          .drives_display = attribute(device, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) != 0 ||
                            os::drives_display(pci_address),
          .peak_bandwidth =
              transfers * attribute(device, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8};
}

class Context : gpu::Uncopyable {
 public:
  explicit Context(CUdevice device) : device_(device) {
    // By default a wait spins, at the cost of a core for each card.
    check(api().cuDevicePrimaryCtxSetFlags(device, CU_CTX_SCHED_BLOCKING_SYNC), "set up a context");
    check(api().cuDevicePrimaryCtxRetain(&context_, device), "create a context");
    enter();
  }
  ~Context() { api().cuDevicePrimaryCtxRelease(device_); }

  /// Makes it current on this thread.
  void enter() const { check(api().cuCtxSetCurrent(context_), "enter a context"); }

  [[nodiscard]] std::uint64_t free_memory_bytes() const {
    enter();
    std::size_t free = 0;
    std::size_t total = 0;
    check(api().cuMemGetInfo(&free, &total), "size free memory");
    return free;
  }

 private:
  CUdevice device_;
  CUcontext context_ = nullptr;
};

class Module final : public gpu::Kernel {
 public:
  Module(const std::string& image, const gpu::Source& source, std::uint32_t multiprocessors)
      : group_size_(source.group_size),
        local_bytes_(source.large_local_bytes),
        is_cooperative_(source.is_cooperative) {
    CUmodule module = nullptr;
    check(api().cuModuleLoadData(&module, image.c_str()), "load a kernel");
    module_.reset(module);
    check(api().cuModuleGetFunction(&function_, module, source.entry.c_str()), "find a kernel");
    if (api().cuFuncSetAttribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                 static_cast<int>(local_bytes_)) != CUDA_SUCCESS) {
      throw gpu::CompileError("the device lacks " + format_size(local_bytes_) + " of local memory");
    }
    int groups = 0;
    check(api().cuOccupancyMaxActiveBlocksPerMultiprocessor(
              &groups, function_, static_cast<int>(group_size_), local_bytes_),
          "size a launch");
    resident_threads_ = groups * multiprocessors * group_size_;
  }

  [[nodiscard]] std::uint32_t resident_threads() const override { return resident_threads_; }

  CUresult launch(std::uint64_t threads, CUstream stream, void** arguments) const {
    const auto groups = static_cast<unsigned>((threads + group_size_ - 1) / group_size_);
    return is_cooperative_ ? api().cuLaunchCooperativeKernel(function_, groups, 1, 1, group_size_,
                                                             1, 1, local_bytes_, stream, arguments)
                           : api().cuLaunchKernel(function_, groups, 1, 1, group_size_, 1, 1,
                                                  local_bytes_, stream, arguments, nullptr);
  }

 private:
  std::unique_ptr<CUmod_st, decltype(Api::cuModuleUnload)> module_{nullptr, api().cuModuleUnload};
  CUfunction function_ = nullptr;
  std::uint32_t group_size_;
  std::uint32_t local_bytes_;
  bool is_cooperative_;
  std::uint32_t resident_threads_ = 0;
};

class Stream final : public gpu::Stream {
 public:
  Stream() { check(api().cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING), "create a stream"); }
  ~Stream() override {
    api().cuStreamSynchronize(stream_);
    api().cuStreamDestroy(stream_);
  }

  void launch(const gpu::Kernel& kernel, std::uint64_t threads,
              std::span<const gpu::Argument> arguments) override {
    launch_unwatched(kernel, threads, arguments);
    end_.mark(stream_);
    if (os::cuda_defers_launches) api().cuStreamQuery(stream_);
  }

  void launch_unwatched(const gpu::Kernel& kernel, std::uint64_t threads,
                        std::span<const gpu::Argument> arguments) override {
    // Little-endian, so the driver finds a 32-bit argument at the start of a 64-bit one.
    std::vector<std::uint64_t> values(arguments.size());
    std::vector<void*> pointers(arguments.size());
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      values[i] = std::visit([](auto argument) { return value_of(argument); }, arguments[i]);
      pointers[i] = &values[i];
    }
    check(static_cast<const Module&>(kernel).launch(threads, stream_, pointers.data()),
          "launch a kernel");
  }

  [[nodiscard]] bool has_ended() const override {
    if (end_.is_reached()) return true;
    // Only the driver knows of a fault, so it is still asked: every 8 ms while a batch is overdue.
    constexpr std::uint32_t looks_per_query = 32;
    if (end_.is_expected() && ++early_looks_ % looks_per_query != 0) return false;
    return api().cuStreamQuery(stream_) != CUDA_ERROR_NOT_READY;
  }

  void wait() override {
    if (!end_.is_reached()) check(api().cuStreamSynchronize(stream_), "run a kernel");
  }

 private:
  static std::uint64_t value_of(std::uint64_t number) { return number; }
  static std::uint64_t value_of(const gpu::Buffer* buffer) {
    return static_cast<const Memory*>(buffer)->address;
  }

  CUstream stream_ = nullptr;
  EndMarker end_;
  mutable std::uint32_t early_looks_ = 0;
};

class Runtime final : public gpu::Runtime {
 public:
  Runtime(std::uint32_t index, CacheFolder cache)
      : info_(describe(index)),
        device_(device_at(index)),
        abilities_(abilities_of(device_, info_.pci_address)),
        compiler_(compiler_for(device_)),
        cache_(std::move(cache)),
        context_(device_) {}

  [[nodiscard]] const DeviceInfo& device() const override { return info_; }
  [[nodiscard]] std::uint64_t free_memory_bytes() const override {
    return context_.free_memory_bytes();
  }
  [[nodiscard]] const gpu::Abilities& abilities() const override { return abilities_; }

  std::unique_ptr<gpu::Buffer> allocate(std::uint64_t size_bytes) override {
    return allocate_plain(size_bytes);
  }
  std::unique_ptr<gpu::Buffer> allocate_joined(
      std::span<const std::uint64_t> piece_bytes) override {
    return cuda::allocate_joined(device_, piece_bytes);
  }
  std::unique_ptr<gpu::Buffer> allocate_mailbox(std::uint64_t size_bytes) override {
    return allocate_on_host(size_bytes);
  }

  void enter() override { context_.enter(); }

  std::unique_ptr<gpu::Kernel> compile(const gpu::Source& source) override {
    const std::string image = gpu::shared_image(cache_, compiler_.identity(), source,
                                                [&] { return compiler_.compile(source).image; });
    context_.enter();
    return std::make_unique<Module>(image, source, info_.compute_units);
  }

  std::unique_ptr<gpu::Stream> open_stream() override { return std::make_unique<Stream>(); }

 private:
  DeviceInfo info_;
  CUdevice device_;
  gpu::Abilities abilities_;
  Compiler compiler_;
  CacheFolder cache_;
  Context context_;
};

}  // namespace

bool is_built() {
  return true;
}

DeviceList list_devices(bool with_free_memory) {
  int count = 0;
  check(api().cuDeviceGetCount(&count), "count the devices");
  DeviceList list;
  std::set<std::string> proven;
  for (std::uint32_t index = 0; std::cmp_less(index, count); ++index) {
    DeviceInfo& info =
        list.devices.emplace_back(DeviceInfo{.backend = Backend::cuda, .index = index});
    try {
      info = describe(index);
      const Compiler compiler = compiler_for(device_at(index));
      if (!proven.contains(compiler.identity())) compiler.prove();
      proven.insert(compiler.identity());
      if (with_free_memory) info.free_memory_bytes = Context(device_at(index)).free_memory_bytes();
    } catch (const DeviceError& failure) {
      info.unusable = failure.what();
    }
  }
  return list;
}

std::unique_ptr<gpu::Runtime> open_runtime(std::uint32_t index, const CacheFolder& cache) {
  return std::make_unique<Runtime>(index, cache);
}

}  // namespace dagmine::cuda
