#pragma once

#include <functional>
#include <optional>

#include "config/config.h"
#include "miner/daemon/background.h"
#include "miner/daemon/notify.h"
#include "miner/devices/choice.h"
#include "miner/stats/snapshot.h"

namespace dagmine {

inline DeviceChoice choice_in(const config::Config& config) {
  return {config.devices.backend, config.devices.select};
}

/// Reads the config again, and has it taken whole or not at all. A new choice of devices is checked
/// against the drivers first, and a reload that is asked for during a listing waits for its end.
class Reloader {
 public:
  using Devices = std::vector<Device>;

  /// Either throws std::runtime_error to refuse, and then has changed nothing.
  struct Host {
    std::function<config::Config()> reread;
    /// With the devices only if the choice of them has changed.
    std::function<void(config::Config, const std::optional<Devices>&)> apply;
  };

  Reloader(const config::Config& in_use, Background& finder, const Notifier& notifier, Host host)
      : in_use_(in_use), finder_(finder), notifier_(notifier), host_(std::move(host)) {}

  /// The reason, if it is refused at once.
  std::optional<std::string> reload();
  /// The daemon calls it for the listing that it starts with.
  void end_listing();
  /// Nothing is applied after this.
  void stop() { is_stopped_ = true; }

  void describe(Snapshot& snapshot) const;

 private:
  void list_and_apply(const config::Config& config);
  void apply(const config::Config& config, const std::optional<Devices>& devices);
  void refuse(const std::string& reason);

  const config::Config& in_use_;
  Background& finder_;
  const Notifier& notifier_;
  Host host_;

  bool is_listing_ = true;
  bool is_wanted_ = false;  ///< Once the listing has ended.
  bool is_stopped_ = false;
  std::uint64_t reloads_ = 0;
  std::string error_;
};

}  // namespace dagmine
