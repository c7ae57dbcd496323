#include "kernels/devices.h"

#include "kernels/cpu/engine.h"
#include "kernels/cpu/machine.h"
#include "kernels/cuda/runtime.h"
#include "kernels/gpu/engine.h"
#include "kernels/opencl/icd.h"
#include "kernels/opencl/runtime.h"

namespace dagmine {
namespace {

DeviceList ask(const Driver& driver, bool with_free_memory) {
  if (driver.backend == Backend::cpu) return {.devices = {cpu::describe_machine()}};
  if (driver.backend == Backend::cuda) return cuda::list_devices(with_free_memory);
  opencl::use_only(driver.icd_file);
  return opencl::list_devices();
}

}  // namespace

std::vector<Driver> installed_drivers() {
  std::vector<Driver> drivers{{.backend = Backend::cuda}};
  std::vector<std::string> files = opencl::icd_files();
  if (files.empty()) files.emplace_back();
  for (std::string& file : files) drivers.push_back({Backend::opencl, std::move(file)});
  drivers.push_back({.backend = Backend::cpu});
  return drivers;
}

DeviceList list_devices(const Driver& driver, bool with_free_memory) {
  std::string name(to_string(driver.backend));
  if (!driver.icd_file.empty()) name += " (" + driver.icd_file + ")";
  try {
    DeviceList list = ask(driver, with_free_memory);
    if (list.devices.empty()) list.notes.push_back(name + ": no device");
    return list;
  } catch (const DeviceError& failure) {
    return {.notes = {name + ": no device: " + failure.what()}};
  }
}

std::unique_ptr<Engine> open_engine(const Driver& driver, std::uint32_t index,
                                    const EngineOptions& options, EngineHost host) {
  if (driver.backend == Backend::cpu) {
    return cpu::make_engine(cpu::supported_routines().front(), options);
  }
  opencl::use_only(driver.icd_file);
  auto runtime = driver.backend == Backend::cuda ? cuda::open_runtime(index, host.cache)
                                                 : opencl::open_runtime(index);
  return gpu::make_engine(std::move(runtime), options, std::move(host));
}

std::vector<Backend> built_backends() {
  if (cuda::is_built()) return {Backend::cuda, Backend::opencl, Backend::cpu};
  return {Backend::opencl, Backend::cpu};
}

}  // namespace dagmine
