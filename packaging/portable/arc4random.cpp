// libstdc++'s random_device calls this, and nothing else needs glibc 2.36. With our own, the
// portable program also starts on Ubuntu 22.04, and so on HiveOS.
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

extern "C" [[gnu::visibility("hidden")]] std::uint32_t arc4random() noexcept {
  std::uint32_t value = 0;
  if (getentropy(&value, sizeof value) != 0) std::abort();
  return value;
}
