// A CUDA driver and NVRTC that need no GPU. "Compiling" builds the kernel text for the host, with
// sanitizers, and a launch runs a fiber for each thread. Inline PTX is all that it cannot run.
#pragma once

#include <cstdint>
#include <functional>

namespace dagmine::test {

struct FakeCard {
  std::uint64_t memory_bytes = std::uint64_t{1} << 30;
  std::uint64_t max_buffer_bytes = UINT64_MAX;  ///< A cap that the driver does not announce.
  std::uint64_t page_bytes = 4096;              ///< Of virtual memory management.
  bool can_map = false;
  bool can_cooperate = true;
  bool can_write_values = true;
  unsigned lost_blocks = 0;  ///< Of a cooperative launch, which never run.
  bool has_faulted = false;  ///< Every wait then fails, as after an illegal access.
  bool drives_display = false;
  bool can_compile = true;
  /// A launch runs to its end at once, so this is the only time to act on one that is in flight.
  std::function<void()> before_launch = [] {};

  std::uint64_t used_bytes = 0;
  unsigned launched_threads = 0;  ///< Of the newest plain launch, already in `before_launch`.
  int allocations = 0;
  int compilations = 0;
  int stream_queries = 0;  ///< Waits count too.
};

FakeCard& fake_card();

}  // namespace dagmine::test
