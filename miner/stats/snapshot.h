// The daemon at one moment, as plain data. It holds no login and no password.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/device_info.h"
#include "kernels/engine.h"
#include "miner/daemon/dataset_id.h"
#include "miner/stats/meters.h"
#include "miner/stats/share_counts.h"
#include "miner/stats/tally.h"

namespace dagmine {

enum class DeviceState { starting, loading, mining, idle, restarting, parked };

std::string_view to_string(DeviceState state);

struct Hashrates {
  double last_10s = 0;
  double last_60s = 0;
  double last_15m = 0;
};

struct LoadedDataset {
  DatasetId id;
  std::uint64_t size_bytes = 0;
  LoadReport report;
};

struct DeviceStats {
  DeviceInfo info;
  DeviceState state = DeviceState::starting;
  std::string reason;  ///< Why it is idle, restarting or parked.
  std::optional<int> pid;
  std::uint64_t restarts = 0;
  Hashrates hashrate;
  std::uint64_t hashes = 0;
  std::optional<Clock::time_point> hashes_counted_at;
  std::optional<Clock::time_point> first_hash;
  LatencySummary job_latency;
  ShareCounts shares;
  Tally tally;
  std::optional<LoadedDataset> dataset;
};

struct PoolStats {
  std::string url;
  bool connected = false;
  std::string dialect;
  std::string last_error;
  std::uint64_t logins = 0;
  std::uint64_t jobs = 0;
  Clock::duration in_use{};  ///< For how long the devices have had a job of this pool.
  ShareCounts shares;
  Tally tally;
};

struct Snapshot {
  Clock::time_point started;
  Clock::time_point taken;
  std::string algorithm;
  pool::JobPtr job;
  PoolStats pool;  ///< The one in use, or being tried.
  std::vector<DeviceStats> devices;
  std::vector<PoolStats> pools;

  /// These are over all devices.
  [[nodiscard]] Hashrates hashrate() const;
  [[nodiscard]] std::uint64_t hashes() const;
  [[nodiscard]] ShareCounts shares() const;
  [[nodiscard]] std::optional<Clock::time_point> first_hash() const;
};

/// "12 accepted, 0 rejected, 0 stale, 0 invalid", and the other counts unless they are 0.
std::string to_string(const ShareCounts& counts);
std::string status_line(const Snapshot& snapshot);
/// The body of GET /api/v1/stats.
std::string to_json(const Snapshot& snapshot);

}  // namespace dagmine
