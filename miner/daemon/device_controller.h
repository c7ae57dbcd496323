// Keeps one device mining. The caller supplies the time and the workers, and nothing blocks.
#pragma once

#include <functional>
#include <memory>

#include "base/log/progress.h"
#include "base/os/channel.h"
#include "miner/daemon/dataset_hooks.h"
#include "miner/daemon/dataset_plan.h"
#include "miner/daemon/device_meters.h"
#include "miner/daemon/share_ledger.h"
#include "miner/daemon/thermal_guard.h"
#include "miner/daemon/worker_health.h"

namespace dagmine {

/// A mining worker that has been told which device to open.
class MiningWorker {
 public:
  virtual ~MiningWorker() = default;

  [[nodiscard]] virtual const Channel& channel() const = 0;
  [[nodiscard]] virtual int pid() const = 0;
  virtual void kill() = 0;
  /// These two are as in `WorkerProcess`.
  virtual std::optional<std::string> ending(std::chrono::milliseconds timeout) = 0;
  [[nodiscard]] virtual bool was_killed() const = 0;
};

/// It carries messages between the worker and the classes that decide: `DatasetPlan`,
/// `WorkerHealth` and `ThermalGuard`.
class DeviceController {
 public:
  static constexpr const char* on_request = "on request";

  struct Host {
    /// The host calls `read` whenever the worker's channel is readable.
    std::function<std::unique_ptr<MiningWorker>()> start_worker;
    /// When a light cache has come, the host calls `follow_job`.
    DatasetPlan::Host datasets;
    std::function<void(const pool::Share&, Clock::time_point found)> verify;
    /// The number of controllers for which `is_at_host_work` is true.
    std::function<std::size_t()> workers_at_host_work;
    /// When a command has ended, the host calls `follow_job`.
    DatasetHooks::Tell tell = [](EventKind, const DatasetId&) { return nullptr; };
    /// Gets each report of hashes before the ledger does.
    std::function<void(const Searched&, const Findings&)> searched = [](const auto&, const auto&) {
    };
  };

  /// `number` is the device's in `nonces` and `ledger`. The first `tick` starts a worker.
  DeviceController(DeviceInfo info, std::size_t number, NonceAllocator& nonces, ShareLedger& ledger,
                   ProgressDisplay& display, Host host);

  /// Sends the worker the next order that the current job needs, if any.
  void follow_job();
  void read(Clock::time_point now);
  /// Call it a few times a second, and more often while `is_reaping`.
  void tick(Clock::time_point now);

  void set_limits(const config::TemperatureLimits& temperature, bool may_hold_spare);
  void set_load(std::uint32_t percent) { load_ = percent; }
  /// `reason` is such as "on request", or empty to resume. A paused worker keeps its datasets.
  void set_paused(const std::string& reason);
  /// Ends any back-off or parking.
  void retry_now();
  /// For new engine options.
  void replace_worker(Clock::time_point now);
  /// Takes the worker's last reports, and kills it. No other is started.
  void stop(Clock::time_point now);
  /// The same while the daemon goes on, so that no `stop` event follows.
  void remove(Clock::time_point now);
  void wait_for_worker(std::chrono::milliseconds timeout);

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] DeviceState state() const;
  /// Parked for its failures, not just for one dataset.
  [[nodiscard]] bool has_given_up() const { return !worker_ && health_.parks(); }
  [[nodiscard]] bool has_hashed() const { return meters_.has_hashed(); }
  /// The job's dataset does not fit, or its load has just been killed again.
  [[nodiscard]] bool lacks_room() const;
  /// The dataset that its worker has refused, or holds only in part.
  [[nodiscard]] std::optional<DatasetId> lacking() const;
  /// Its worker is starting, loading or compiling, for which it needs the host's cores.
  [[nodiscard]] bool is_at_host_work() const;
  [[nodiscard]] bool is_at_first_load() const;
  /// Its worker is killed, and may not have ended yet.
  [[nodiscard]] bool is_reaping() const { return killed_.has_value(); }
  /// The caller has filled in the fields of `stats` that describe the device's pool.
  [[nodiscard]] DeviceStats stats(Clock::time_point now, DeviceStats stats = {}) const;
  DeviceMeters& meters() { return meters_; }
  [[nodiscard]] const DeviceMeters& meters() const { return meters_; }

 private:
  struct Killed {
    Clock::time_point at;
    std::optional<Ending> ending;  ///< Empty leaves it to how the process ended.
    bool is_wanted = false;        ///< It is for new settings, and no failure.
  };

  [[nodiscard]] bool is_running() const { return worker_ && !killed_; }
  [[nodiscard]] bool is_held() const { return !hold_reason_.empty() || heat_.is_hot(); }
  [[nodiscard]] pool::JobPtr job() const { return nonces_.job_for(number_); }
  [[nodiscard]] std::uint64_t invalid() const { return ledger_.counts(number_).invalid; }
  /// Why it is not mining, unless its state says that.
  [[nodiscard]] std::string reason() const;

  /// False if the channel is full or closed.
  bool send(const Order& order, const os::Handle& file = {});
  void take(const std::optional<DatasetPlan::Step>& step);

  void on(const Searched& report);
  void on(const Heartbeat& report);
  void on(const LoadProgress& report);
  void on(const Loaded& report);
  void on(const Refusal& report);
  void on(const LoadAbandoned& report);
  void on(const Prepared& report);
  void on(const Damage& report);
  void on(const RoomGained& report);
  void on(const SensorReading& report);
  void on(const Warning& report);
  void on(const Failure& report);

  void start();
  void check_health(Clock::duration elapsed);
  void order_settings();
  void look_ahead();
  void kill(std::optional<Ending> ending, std::string reason);
  void reap();
  /// For a worker that we did not end ourselves.
  Ending judge_ending();

  DeviceInfo info_;
  std::string id_;
  std::size_t number_;
  NonceAllocator& nonces_;
  ShareLedger& ledger_;
  ProgressDisplay& display_;
  Host host_;

  DatasetPlan plan_;
  WorkerHealth health_;
  DeviceMeters meters_;
  ThermalGuard heat_;
  DatasetHooks hooks_;

  std::unique_ptr<MiningWorker> worker_;
  std::optional<Killed> killed_;
  std::optional<bool> follows_temperature_;  ///< As the worker was last told.
  std::uint32_t told_load_ = 100;            ///< The same.
  std::uint32_t load_ = 100;
  std::string hold_reason_;
  std::optional<LoadStage> progress_;
  std::uint64_t failures_ = 0;
  std::optional<Clock::time_point> failed_at_;
  struct {
    std::optional<DatasetId> dataset;
    Clock::time_point at;
    bool is_repeated = false;
  } killed_load_;
  bool is_stopped_ = false;
  Clock::time_point now_;  ///< As it was last handed in.
  Clock::time_point last_tick_;
  Clock::time_point held_at_;  ///< The last tick at which it was paused.
  /// The time of its last report of nonces, or of the last tick at which it was not mining.
  Clock::time_point accounted_at_;
  Clock::duration last_report_time_{};  ///< How long that report's nonces took.
};

}  // namespace dagmine
