// An OpenCL driver that dies as soon as it is loaded, or hangs if FAULTY_DRIVER_HANGS is set.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace {

[[gnu::constructor]] void fail() {
  std::fputs("the faulty driver is loaded\n", stderr);
  while (std::getenv("FAULTY_DRIVER_HANGS") != nullptr) pause();
  std::raise(SIGKILL);
}

}  // namespace
