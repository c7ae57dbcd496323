#include "miner/bench/coins.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace dagmine::bench {
namespace {

using namespace std::chrono_literals;

constexpr double seconds_per_day = 86'400;
constexpr std::uint64_t fishhash_bytes = 37'748'717ULL * 128;

constexpr std::array table{
    Coin{"Ethereum Classic", "etchash", gib, 8 * mib, 60'000, 13.4, 20'820'000, 2024y / 10 / 12},
    Coin{"EthereumPoW", "ethash", gib, 8 * mib, 30'000, 13.4, 15'537'394, 2022y / 9 / 15},
    Coin{"Ravencoin", "kawpow", gib, 8 * mib, 7'500, 60.4, 2'976'194, 2023y / 9 / 15},
    Coin{"Quai", "kawpow", gib, 8 * mib, 7'500, 60.4, 4'401'536, 2026y / 6 / 5},
    Coin{"Firo", "firopow", 1536 * mib + 650 * (8 * mib)},  // Held at epoch 650.
    Coin{"Evrmore", "evrprogpow", 3 * gib, 8 * mib, 12'000, 60.4, 0, 2022y / 10 / 29},
    // Since epoch 110, its sizes are those of four times the epoch.
    Coin{"Meowcoin", "meowpow", gib, 32 * mib, 7'500, 60.4, 0, 2022y / 9 / 1},
    Coin{"Iron Fish", "fishhash", fishhash_bytes},
    Coin{"Karlsen", "fishhashplus", fishhash_bytes},
};

/// Etchash differs from Ethash only in when the epoch changes.
std::string_view hash_of(std::string_view algorithm) {
  return algorithm == "etchash" ? "ethash" : algorithm;
}

std::optional<double> hashrate_near(const std::vector<Point>& curve, std::uint64_t dag_bytes) {
  if (curve.empty()) return std::nullopt;
  const std::uint64_t nearest =
      std::clamp(dag_bytes, curve.front().dag_bytes, curve.back().dag_bytes);
  const std::uint64_t distance = std::max(nearest, dag_bytes) - std::min(nearest, dag_bytes);
  // The size is itself only known to a few epochs.
  return distance <= dag_bytes / 32 ? hashrate_at(curve, nearest) : std::nullopt;
}

}  // namespace

std::uint64_t Coin::dag_bytes_on(Date date) const {
  if (bytes_per_epoch == 0) return first_bytes;
  const auto days = static_cast<double>((date - anchor_date).count());
  const double height = static_cast<double>(anchor_height) + days * seconds_per_day / block_seconds;
  const auto epoch = static_cast<std::uint64_t>(std::max(height, 0.0)) / blocks_per_epoch;
  return first_bytes + epoch * bytes_per_epoch;
}

std::optional<Date> Coin::date_past(std::uint64_t size_bytes) const {
  if (first_bytes > size_bytes) return Date{};
  if (bytes_per_epoch == 0 || size_bytes > max_dag_bytes) return std::nullopt;
  const std::uint64_t epoch = (size_bytes - first_bytes) / bytes_per_epoch + 1;
  const double blocks =
      static_cast<double>(epoch * blocks_per_epoch) - static_cast<double>(anchor_height);
  return anchor_date + std::chrono::days(std::lround(blocks * block_seconds / seconds_per_day));
}

std::span<const Coin> coins() {
  return table;
}

std::vector<Outlook> outlooks(const Series& series, const Diagnosis& diagnosis, Date today) {
  const std::vector<Point> curve = series.curve();
  std::vector<Outlook> all;
  for (const Coin& coin : coins()) {
    const auto date_past = [&](std::uint64_t size_bytes) -> std::optional<Date> {
      const auto date = coin.date_past(size_bytes);
      return date ? std::max(*date, today) : date;
    };
    Outlook outlook{.coin = coin, .dag_bytes = coin.dag_bytes_on(today)};
    if (hash_of(coin.algorithm) == hash_of(series.algorithm)) {
      outlook.hashrate = hashrate_near(curve, outlook.dag_bytes);
    }
    if (const auto cliff = diagnosis.cliff()) outlook.meets_cliff = date_past(cliff->knee_bytes);
    if (series.device.total_memory_bytes > 0) {
      outlook.outgrows_memory = date_past(series.device.total_memory_bytes);
    }
    all.push_back(outlook);
  }
  return all;
}

}  // namespace dagmine::bench
