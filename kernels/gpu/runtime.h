// What the GPU engine needs of CUDA or OpenCL. Neither implementation knows an algorithm.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "kernels/engine/device_info.h"
#include "kernels/engine/engine.h"

namespace dagmine::gpu {

struct CompileError : DeviceError {
  using DeviceError::DeviceError;
};

/// How much of a compiler's log goes into a CompileError.
inline constexpr std::size_t max_compiler_log = 2000;

/// A way for the threads of a team to exchange values.
struct CodePath {
  std::string_view name;
  std::string_view macro;  ///< Selects it in text/language.h.
};

inline constexpr CodePath nvidia_warp_memory{"NVIDIA warp memory", "PATH_NVIDIA_WARP_MEMORY"};
inline constexpr CodePath nvidia_shuffle{"NVIDIA shuffle", "PATH_NVIDIA_SHUFFLE"};
inline constexpr CodePath amd_permute{"AMD permute", "PATH_AMD_PERMUTE"};
inline constexpr CodePath intel_subgroups{"Intel subgroups", "PATH_INTEL_SUBGROUPS"};
inline constexpr CodePath subgroups{"subgroups", "PATH_SUBGROUPS"};
/// Assumes nothing of the device.
inline constexpr CodePath local_memory{"local memory", "PATH_LOCAL_MEMORY"};

/// Makes what a search reads of a job, where its arguments cannot hold that.
using MakeJobTable = std::vector<std::uint32_t> (*)(const Work& work);

struct Source {
  std::string text;
  std::string entry;  ///< The kernel's name.
  CodePath path;
  std::uint32_t group_size = 0;
  std::uint32_t large_local_bytes = 0;  ///< What it declares with DECLARE_LARGE_LOCAL.
  bool is_cooperative = false;          ///< All of its work-groups must run at the same time.
  bool fills_a_unit = false;    ///< One work-group on each compute unit should do a whole batch.
  bool is_short_lived = false;  ///< It is for one period, and is of no use a day later.
  MakeJobTable job_table = nullptr;  ///< Its last argument, if it has one.
};

/// A base for whatever owns a driver's handle.
struct Uncopyable {
  Uncopyable() = default;
  Uncopyable(const Uncopyable&) = delete;
  Uncopyable& operator=(const Uncopyable&) = delete;
};

class Buffer : Uncopyable {
 public:
  virtual ~Buffer() = default;
  /// Both return when the copy is done.
  virtual void write(std::uint64_t offset, std::span<const std::byte> bytes) = 0;
  virtual void read(std::uint64_t offset, std::span<std::byte> bytes) = 0;
};

class Kernel : Uncopyable {
 public:
  virtual ~Kernel() = default;
  /// How many of its threads the device holds at once, or 0 if that is not known.
  [[nodiscard]] virtual std::uint32_t resident_threads() const = 0;
};

using Argument = std::variant<const Buffer*, std::uint32_t, std::uint64_t>;

/// Runs kernels in order, alongside other streams. Its destructor waits for them.
class Stream : Uncopyable {
 public:
  virtual ~Stream() = default;
  /// Runs at least `threads` threads, in whole work-groups.
  virtual void launch(const Kernel& kernel, std::uint64_t threads,
                      std::span<const Argument> arguments) = 0;
  /// The same, at less cost. A `launch` must follow before the next two are called.
  virtual void launch_unwatched(const Kernel& kernel, std::uint64_t threads,
                                std::span<const Argument> arguments) {
    launch(kernel, threads, arguments);
  }
  /// Whether `wait` would return at once. A fault may take a few dozen calls to show.
  [[nodiscard]] virtual bool has_ended() const = 0;
  /// Returns when all that was launched has ended.
  virtual void wait() = 0;
};

struct Abilities {
  std::vector<CodePath> code_paths;      ///< Fastest first.
  std::uint64_t local_memory_bytes = 0;  ///< The most that a work-group can have.
  /// Of the tiles of bytes that NVIDIA's matrix units multiply: 8 or 16, or 0 if there are none.
  std::uint32_t matrix_rows = 0;
  bool can_cooperate = false;
  bool can_end_early = false;     ///< A running kernel sees what the host writes to a mailbox.
  bool overlaps_engines = false;  ///< Kernels of two engines run at the same time, and not in turn.
  bool drives_display = false;
  double peak_bandwidth = 0;  ///< Of the memory, in bytes per second; 0 if unknown.
};

/// For a compute capability such as 75.
constexpr std::uint32_t matrix_rows_of(int architecture) {
  if (architecture >= 80) return 16;
  return architecture >= 75 ? 8 : 0;
}

/// It must outlive all that it returns. Only `compile` may be called from several threads.
class Runtime : Uncopyable {
 public:
  virtual ~Runtime() = default;

  [[nodiscard]] virtual const DeviceInfo& device() const = 0;
  /// 0 if the driver does not say.
  [[nodiscard]] virtual std::uint64_t free_memory_bytes() const = 0;
  /// Lets the calling thread use it, besides the one that opened it.
  virtual void enter() {}
  [[nodiscard]] virtual const Abilities& abilities() const = 0;

  virtual std::unique_ptr<Buffer> allocate(std::uint64_t size_bytes) = 0;
  /// Allocates the pieces apart and maps them end to end. Null if the driver cannot.
  virtual std::unique_ptr<Buffer> allocate_joined(std::span<const std::uint64_t> piece_bytes) = 0;
  /// A small buffer that is cheap to read and write while kernels run.
  virtual std::unique_ptr<Buffer> allocate_mailbox(std::uint64_t size_bytes) = 0;

  virtual std::unique_ptr<Kernel> compile(const Source& source) = 0;
  virtual std::unique_ptr<Stream> open_stream() = 0;
};

}  // namespace dagmine::gpu
