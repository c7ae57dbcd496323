// The flags that commands with a device share. The config reader checks their values.
#pragma once

#include <filesystem>
#include <optional>

#include "config/config.h"
#include "miner/commands/command_line.h"
#include "miner/devices/choice.h"
#include "miner/light_cache.h"

namespace dagmine {

struct DeviceSettings {
  DeviceChoice choice;
  EngineOptions engine;
  std::filesystem::path cache_dir;
};

class DeviceFlags {
 public:
  /// --backend, --layout, the tuning flags, and those of `declare_common`.
  void declare(Flags& flags);
  /// -d, --chunk, --cpu-threads and --cache-dir.
  void declare_common(Flags& flags);
  /// Those of the API, the log and the limits, and all the others.
  void declare_for_daemon(Flags& flags);
  /// -a and --coin. `fallback` names the default for the help, if there is one.
  void declare_algorithm(Flags& flags, std::string_view fallback = {});

  /// As typed. A command may add flags of its own.
  config::Flags& text() { return text_; }
  [[nodiscard]] const config::Flags& text() const { return text_; }

  /// Lays the flags over `config`, and gives it the default cache folder if it has none.
  [[nodiscard]] config::Config over(config::Config config) const;
  [[nodiscard]] DeviceSettings settings() const;

 private:
  config::Flags text_;
};

/// With the default cache folder, if it names none.
config::Config with_cache_dir(config::Config config);

/// Keeps a flag's value as typed.
inline Flags::Parse into(std::optional<std::string>& text) {
  return [&text](const std::string& value) { text = value; };
}

/// One value, read as `run` reads it. These throw config::Error. "auto" is no back end.
std::optional<Backend> backend_flag(const std::string& text);
Layout layout_flag(const std::string& text);

}  // namespace dagmine
