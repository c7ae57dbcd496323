// Keeps one device at work. It is handed the time and its workers, and never waits.
#pragma once

#include <functional>
#include <memory>

#include "miner/console/progress.h"
#include "miner/daemon/farm.h"
#include "miner/daemon/light_caches.h"
#include "miner/daemon/restart_policy.h"
#include "miner/process/channel.h"
#include "miner/stats/snapshot.h"

namespace dagmine {

/// A mining worker that has been told which device to open.
class MiningWorker {
 public:
  virtual ~MiningWorker() = default;

  [[nodiscard]] virtual const Channel& channel() const = 0;
  [[nodiscard]] virtual int pid() const = 0;
  virtual void kill() = 0;
  /// As `WorkerProcess::ending`.
  virtual std::optional<std::string> ending(std::chrono::milliseconds patience) = 0;
};

class Supervisor {
 public:
  /// How long a worker may say nothing before it counts as hung.
  static constexpr std::chrono::seconds patience_starting{90};
  static constexpr std::chrono::seconds patience_loading{45};
  static constexpr std::chrono::seconds patience_mining{8};
  /// This many wrong answers from one worker suggest a damaged dataset.
  static constexpr std::uint64_t max_invalid = 3;

  struct Host {
    /// The host calls `read` whenever the worker's channel is readable.
    std::function<std::unique_ptr<MiningWorker>()> start_worker;
    /// Null until it is ready. The host then calls `follow_farm`.
    std::function<LightCachePtr(const DatasetId&)> light_cache;
    std::function<void(const pool::Share&)> verify;
  };

  /// `number` is the device's in the farm. The first `tick` starts a worker.
  Supervisor(DeviceInfo info, std::size_t number, Farm& farm, ProgressDisplay& display, Host host);

  /// Brings the worker in line with the farm's job.
  void follow_farm();
  void read(Clock::time_point now);
  /// Call it a few times a second.
  void tick(Clock::time_point now);

  /// Takes the worker's last reports, and kills it. No other is started.
  void stop(Clock::time_point now);
  void wait_for_worker(std::chrono::milliseconds patience);

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] DeviceState state() const;
  /// Why it is idle, restarting or parked.
  [[nodiscard]] std::string reason() const;
  /// Parked for good, not just for one dataset.
  [[nodiscard]] bool has_given_up() const { return !run_ && !start_at_ && !stopped_; }
  [[nodiscard]] bool has_hashed() const { return first_hash_.has_value(); }
  [[nodiscard]] DeviceStats stats(Clock::time_point now) const;

 private:
  /// All that lasts as long as one worker.
  struct Run {
    std::unique_ptr<MiningWorker> worker;
    bool opened = false;
    Clock::duration silence{};
    std::optional<DatasetId> loading;
    bool abandoning = false;
    std::optional<LoadedDataset> loaded;
    Clock::time_point loaded_at;
    std::optional<DatasetId> refused;
    std::string refusal;
    std::uint64_t ordered_job = 0;  ///< 0 is none.
    std::uint64_t reported_job = 0;
    Clock::duration hashed_for{};
    std::uint64_t invalid_before = 0;
    std::optional<Clock::time_point> killed_at;
  };

  [[nodiscard]] bool is_running() const { return run_ && !run_->killed_at; }

  template <typename T>
  bool send(const T& message, int file = -1);
  void order(const std::optional<Search>& search);

  void hear(const Message& message, Clock::time_point now);
  void hear_load_ended(const Message& message, Clock::time_point now);
  void hear_searched(const Searched& report);

  void start(Clock::time_point now);
  void check_health(Clock::duration elapsed, Clock::time_point now);
  /// An empty reason leaves it to how the process ended.
  void kill(std::string reason, Clock::time_point now);
  void bury(Clock::time_point now);
  void plan_restart(Clock::duration hashed_for, Clock::time_point now);

  DeviceInfo info_;
  std::string id_;
  std::size_t number_;
  Farm& farm_;
  ProgressDisplay& display_;
  Host host_;

  std::optional<Run> run_;
  std::optional<Clock::time_point> start_at_ = Clock::time_point::min();
  bool stopped_ = false;
  std::string failure_;
  RestartPolicy policy_;
  std::uint64_t restarts_ = 0;
  Clock::time_point last_tick_;

  HashrateMeter hashrate_;
  LatencyMeter job_latency_;
  std::optional<Clock::time_point> first_hash_;
};

}  // namespace dagmine
