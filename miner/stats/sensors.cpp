#include "miner/stats/sensors.h"

#include <array>
#include <utility>

#include "kernels/engine.h"

namespace dagmine {
namespace {

// NVML's own numbers. Its header is not packaged everywhere, and these few never change.
constexpr int sm_clock = 1;
constexpr int memory_clock = 2;
constexpr std::array<std::pair<unsigned long long, std::string_view>, 4> throttle_bits{{
    {0x04, power_cap_throttle},
    {0x20 | 0x40, "thermal"},
    {0x80, "power_brake"},
    {0x08, "hardware_slowdown"},
}};

/// False if the function fails, or if this driver lacks it.
template <typename... Arguments>
bool call(const SharedLibrary& nvml, const char* name, Arguments... arguments) try {
  return nvml.find<int (*)(Arguments...)>(name)(arguments...) == 0;
} catch (const DeviceError&) {
  return false;
}

}  // namespace

Sensors::Sensors(const std::string& pci_address, const std::string& library) {
  if (pci_address.empty()) return;
  try {
    nvml_.emplace(library);
  } catch (const DeviceError&) {
    return;
  }
  if (!call(*nvml_, "nvmlInit_v2") ||
      !call(*nvml_, "nvmlDeviceGetHandleByPciBusId_v2", pci_address.c_str(), &card_)) {
    nvml_.reset();
  }
}

SensorReading Sensors::read() const {
  SensorReading reading;
  if (!nvml_) return reading;

  unsigned value = 0;
  if (call(*nvml_, "nvmlDeviceGetPowerUsage", card_, &value)) reading.watts = value / 1000.0;
  if (call(*nvml_, "nvmlDeviceGetClockInfo", card_, sm_clock, &value)) {
    reading.core_clock_mhz = value;
  }
  if (call(*nvml_, "nvmlDeviceGetClockInfo", card_, memory_clock, &value)) {
    reading.memory_clock_mhz = value;
  }

  // Driver 535 renamed the call.
  unsigned long long reasons = 0;
  if (call(*nvml_, "nvmlDeviceGetCurrentClocksEventReasons", card_, &reasons) ||
      call(*nvml_, "nvmlDeviceGetCurrentClocksThrottleReasons", card_, &reasons)) {
    for (const auto& [bits, name] : throttle_bits) {
      if ((reasons & bits) != 0) reading.throttled.emplace_back(name);
    }
  }
  return reading;
}

}  // namespace dagmine
