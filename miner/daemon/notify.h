#pragma once

#include <optional>
#include <string>

#include "miner/clock.h"
#include "miner/unique_fd.h"

namespace dagmine {

/// Tells systemd how the service is, as sd_notify(3) describes. Without systemd it does nothing.
class Notifier {
 public:
  Notifier();

  void ready() const { send("READY=1"); }
  void reloading() const;
  void stopping() const { send("STOPPING=1"); }
  void status(const std::string& text) const { send("STATUS=" + text); }
  /// Call it a few times a second, from the thread whose life it is to prove.
  void feed_watchdog(Clock::time_point now);

 private:
  void send(const std::string& message) const;

  std::string address_;
  UniqueFd socket_;
  std::optional<Clock::duration> watchdog_;
  Clock::time_point next_feed_;
};

}  // namespace dagmine
