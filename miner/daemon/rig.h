#pragma once

#include <deque>

#include "miner/daemon/launcher.h"
#include "miner/daemon/verifier.h"

namespace dagmine {

/// The devices at work: jobs go in, and verified shares come out.
class Rig {
 public:
  using Submit = std::function<void(const pool::Share&)>;

  /// Starts a worker for each device.
  Rig(const std::vector<Device>& devices, Launcher& launcher, const LightCaches& caches,
      const Background::Post& post, Submit submit);

  /// Null when the pool is gone.
  void set_job(pool::JobPtr job);
  void light_cache_ready();
  void settle(const pool::Verdict& verdict);
  void tick();

  /// Ends the workers. Shares still come out until `is_verifying` turns false.
  void stop();
  [[nodiscard]] bool is_verifying() const { return !verifier_.is_idle(); }
  /// Settles the shares that are left, and waits a moment for the workers to be gone.
  void close();

  [[nodiscard]] const std::deque<Supervisor>& supervisors() const { return supervisors_; }
  [[nodiscard]] const Farm& farm() const { return farm_; }

 private:
  void verify(const pool::Share& share);
  void verified(const pool::Share& share, bool correct);
  void warn_of_drops(Clock::time_point now);

  const LightCaches& caches_;
  Submit submit_;
  Farm farm_;
  ProgressDisplay display_;
  std::deque<Supervisor> supervisors_;
  Verifier verifier_;
  std::uint64_t drops_logged_ = 0;
  Clock::time_point next_drop_warning_;
};

}  // namespace dagmine
