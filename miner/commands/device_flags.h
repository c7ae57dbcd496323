// The flags that every command with a device shares.
#pragma once

#include <filesystem>
#include <optional>

#include "kernels/engine_options.h"
#include "miner/commands/command_line.h"
#include "miner/devices/choice.h"
#include "miner/light_cache.h"

namespace dagmine {

struct DeviceSettings {
  DeviceChoice choice;
  EngineOptions engine;
  std::filesystem::path cache_dir = default_cache_dir();
};

class DeviceFlags {
 public:
  /// --backend, --layout, and those of `declare_common`.
  void declare(Flags& flags);
  /// -d, --chunk, --cpu-threads and --cache-dir.
  void declare_common(Flags& flags);

  [[nodiscard]] DeviceSettings settings() const;

  [[nodiscard]] bool has_backend() const { return backend_.has_value(); }
  [[nodiscard]] bool has_layout() const { return layout_.has_value(); }

 private:
  std::optional<std::optional<Backend>> backend_;
  std::vector<std::string> select_;
  std::optional<Layout> layout_;
  std::optional<std::uint64_t> chunk_bytes_;
  std::optional<std::uint32_t> cpu_threads_;
  std::optional<std::filesystem::path> cache_dir_;
};

/// These throw UsageError, with the names that exist. "auto" is no back end.
std::optional<Backend> backend_flag(const std::string& text);
Layout layout_flag(const std::string& text);

}  // namespace dagmine
