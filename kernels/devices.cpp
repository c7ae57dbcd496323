#include "kernels/devices.h"

#include <algorithm>

#include "kernels/cpu/engine.h"
#include "kernels/cpu/machine.h"

namespace dagmine {

std::vector<Driver> installed_drivers() {
  return {{.backend = Backend::cpu}};
}

DeviceList list_devices(const Driver& /*driver*/, bool /*with_free_memory*/) {
  return {.devices = {cpu::describe_machine()}};
}

std::unique_ptr<Engine> open_engine(const Driver& /*driver*/, std::uint32_t /*index*/,
                                    const EngineOptions& options, EngineHost /*host*/) {
  return cpu::make_engine(cpu::supported_routines().front(), options);
}

std::vector<Backend> built_backends() {
  return {Backend::cpu};
}

}  // namespace dagmine
