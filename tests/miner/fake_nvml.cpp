// One card as an NVML from before driver 535 shows it, hot and at its power cap.
#include <string_view>

namespace {
int card;
constexpr int not_supported = 3;
constexpr int not_found = 6;
}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVML's.
extern "C" {

int nvmlInit_v2() {
  return 0;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char* address, void** handle) {
  if (std::string_view(address) != "0000:01:00.0") return not_found;
  *handle = &card;
  return 0;
}

int nvmlDeviceGetPowerUsage(void* handle, unsigned* milliwatts) {
  *milliwatts = 698'500;
  return handle == &card ? 0 : not_found;
}

int nvmlDeviceGetClockInfo(void* /*handle*/, int clock, unsigned* megahertz) {
  *megahertz = 1755;
  return clock == 1 ? 0 : not_supported;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*handle*/, unsigned long long* reasons) {
  *reasons = 0x2 | 0x4 | 0x20;  // The first is a clock that the owner set, which is no throttling.
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
