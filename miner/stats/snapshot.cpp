#include "miner/stats/snapshot.h"

#include <array>

namespace dagmine {

std::string_view to_string(DeviceState state) {
  constexpr std::array names{"starting", "loading", "mining", "idle", "restarting", "parked"};
  return names.at(static_cast<std::size_t>(state));
}

Hashrates Snapshot::hashrate() const {
  Hashrates sum;
  for (const DeviceStats& device : devices) {
    sum.last_10s += device.hashrate.last_10s;
    sum.last_60s += device.hashrate.last_60s;
    sum.last_15m += device.hashrate.last_15m;
  }
  return sum;
}

std::uint64_t Snapshot::hashes() const {
  std::uint64_t sum = 0;
  for (const DeviceStats& device : devices) sum += device.hashes;
  return sum;
}

ShareCounts Snapshot::shares() const {
  ShareCounts sum;
  for (const DeviceStats& device : devices) sum += device.shares;
  return sum;
}

std::optional<Clock::time_point> Snapshot::first_hash() const {
  std::optional<Clock::time_point> first;
  for (const DeviceStats& device : devices) {
    if (device.first_hash && (!first || *device.first_hash < *first)) first = device.first_hash;
  }
  return first;
}

std::string to_string(const ShareCounts& counts) {
  std::string text = std::to_string(counts.accepted) + " accepted, " +
                     std::to_string(counts.rejected) + " rejected, " +
                     std::to_string(counts.stale) + " stale, " + std::to_string(counts.invalid) +
                     " invalid";
  if (counts.unanswered > 0) text += ", " + std::to_string(counts.unanswered) + " unanswered";
  if (counts.dropped > 0) text += ", " + std::to_string(counts.dropped) + " dropped";
  return text;
}

std::string status_line(const Snapshot& snapshot) {
  std::string line =
      format_hashrate(snapshot.hashrate().last_10s) + " | shares: " + to_string(snapshot.shares());
  for (const DeviceStats& device : snapshot.devices) {
    line += " | " + device.info.id() + " ";
    line += device.state == DeviceState::mining ? format_hashrate(device.hashrate.last_10s)
                                                : std::string(to_string(device.state));
  }
  if (!snapshot.pool.connected) line += " | no pool";
  return line;
}

}  // namespace dagmine
