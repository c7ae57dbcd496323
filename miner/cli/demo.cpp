#include <algorithm>
#include <iostream>

#include "base/log/log.h"
#include "base/os/signals.h"
#include "miner/cli/commands.h"
#include "miner/cli/demo_plan.h"
#include "miner/cli/device_flags.h"
#include "miner/daemon/daemon.h"
#include "miner/devices/discovery.h"
#include "pool/demo/server.h"

namespace dagmine {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t max_height = UINT32_MAX;  // Block headers have a word for it.
constexpr std::string_view default_algorithm = "etchash";
constexpr auto default_mining_time = 8s;
constexpr auto longest_default_time = 30min;
constexpr std::uint64_t default_graph_shares = 6;

LightCachePtr light_cache_of(const DatasetId& dataset, const CacheFolder& folder) {
  if (dataset.spec().cache_rows != 0) log::info("preparing the light cache of {}", dataset.text());
  return std::make_shared<const LightCache>(LightCache::obtain(dataset.spec(), folder));
}

/// Only if the height moved.
void print_heights(const Algorithm& algorithm, std::uint64_t first,
                   const pool::demo::ServerCounts& counts) {
  const std::uint64_t last = counts.highest_height;
  if (last <= first) return;
  std::cout << "heights    " << first << " to " << last << ", with shares at " << counts.heights;
  if (algorithm.has_periods()) {
    std::cout << "; " << algorithm.period_at(last) - algorithm.period_at(first)
              << " period changes";
  }
  if (const auto epoch = epoch_at_height(algorithm, last);
      epoch.value().number != epoch_at_height(algorithm, first).value().number) {
    std::cout << "; on into epoch " << epoch.value().number;
  }
  std::cout << '\n';
}

void print_counts(const pool::demo::ServerCounts& counts) {
  std::cout << "pool       " << counts.accepted << " accepted, " << counts.rejected << " rejected, "
            << counts.stale << " stale, " << counts.logins << " logins\n";
}

void print_summary(const DatasetId& dataset, const Snapshot& end) {
  if (dataset.algorithm->has_graphs()) {
    std::cout << "graphs     " << dataset.text() << ", 2^" << dataset.algorithm->edge_bits
              << " edges\n";
  } else {
    std::cout << "dataset    " << dataset.text() << ", "
              << format_size(dataset.spec().dataset_bytes()) << '\n';
  }
  for (const DeviceStats& device : end.devices) {
    // A demo may end while the next block's table or the next epoch's dataset is built.
    const bool has_rate = device.state == DeviceState::mining ||
                          (device.state == DeviceState::loading && device.hashrate.last_15m > 0);
    std::cout << "device     " << device.info.id() << ", "
              << printable(device.info.name_and_address()) << ": "
              << (has_rate ? format_hashrate(device.hashrate.last_15m, end.rate_unit)
                           : std::string(to_string(device.state)))
              << '\n';
  }
  std::cout << "hashrate   " << format_hashrate(end.hashrate().last_15m, end.rate_unit) << '\n'
            << "shares     " << to_string(end.shares()) << '\n';
}

class DemoCommand : public Command {
 public:
  void declare(Flags& flags) override {
    device_flags_.declare_algorithm(flags, default_algorithm);
    flags.add("--epoch", "N", "The dataset to mine (default: a chain's with a GPU, else 0)",
              [this](const std::string& text) { epoch_ = parse_integer(text, 0, max_epoch); });
    flags.add("--height", "N", "Of the first job, in place of --epoch",
              [this](const std::string& text) { height_ = parse_integer(text, 0, max_height); });
    flags.add("--blocks-per-job", "N",
              "How far the height rises with each job (default: 1 with periods, else 0)",
              [this](const std::string& text) {
                blocks_per_job_ = static_cast<std::uint32_t>(parse_integer(text, 0, 1000));
              });
    flags.add("--hashes-per-share", "N", "Fix the difficulty (default: it adapts to the miner)",
              [this](const std::string& text) {
                server_.hashes_per_share = static_cast<double>(parse_integer(text, 1, 1ULL << 48));
              });
    flags.add("--duration", "SECONDS",
              "How long to mine from the first hash (default: 8, or 1800 with --shares), or serve",
              [this](const std::string& text) { duration_ = parse_seconds(text); });
    flags.add("--shares", "N", "Stop once this many are accepted (default: 6 for full-size graphs)",
              [this](const std::string& text) { shares_ = parse_integer(text, 1, UINT32_MAX); });
    flags.add("--job-interval", "SECONDS", "Between the pool's jobs (default: 2)",
              [this](const std::string& text) {
                server_.job_interval = std::chrono::round<std::chrono::milliseconds>(
                    Seconds(parse_decimal(text, 0.01, 120)));
              });
    flags.add_switch("--serve", "Run only the pool, until stopped; its URL is printed first",
                     serve_);
    flags.add("--port", "N", "The pool's port on 127.0.0.1 (default: any free one)",
              [this](const std::string& text) {
                server_.port = static_cast<std::uint16_t>(parse_integer(text, 0, 65535));
              });
    device_flags_.declare(flags, config::Scope::daemon);
  }

  int run() override {
    os::exit_on_stop_signal(serve_ ? 0 : 1);
    config::Config config = device_flags_.over({.log = {.status_interval = 2s}});
    configure_log(config.log);
    algorithm_ =
        config.algorithm != nullptr ? config.algorithm : &algorithm_named(default_algorithm);
    if (epoch_ && height_) throw UsageError("give only one of --epoch and --height");
    std::vector<Device> devices;
    if (!serve_ || !(epoch_ || height_)) {
      devices = find_devices({config.devices.backend, config.devices.select});
    }
    const DatasetId dataset = plan_jobs(devices, config.devices.engine.cpu_threads);

    const CacheFolder folder = open_cache_folder(config.cache_dir);
    const LightCachePtr cache = light_cache_of(dataset, folder);
    if (const auto next =
            epoch_in_reach(*algorithm_, *server_.first_height, server_.blocks_per_job)) {
      const LightCachePtr next_cache = light_cache_of({algorithm_, *next}, folder);
      server_.next_epoch = {*next, next_cache->dataset(), next_cache};
    }
    const pool::demo::Server server(*algorithm_, {dataset.epoch, cache->dataset(), cache}, server_);
    return serve_ ? serve(server, dataset)
                  : mine(server, std::move(config), {std::move(devices), dataset, cache, shares_});
  }

 private:
  /// Sets the pool's heights and first difficulty, and returns its first dataset.
  DatasetId plan_jobs(const std::vector<Device>& devices, std::uint32_t cpu_threads) {
    std::vector<DeviceInfo> infos(devices.size());
    std::ranges::transform(devices, infos.begin(), &Device::info);
    const auto epoch =
        height_ ? epoch_at_height(*algorithm_, *height_)
                : epoch_numbered(*algorithm_, epoch_.value_or(demo_epoch(*algorithm_, infos)));
    if (!epoch) {
      throw UsageError(fmt::format("{}: {} is past the last epoch of {}",
                                   height_ ? "--height" : "--epoch", height_ ? *height_ : *epoch_,
                                   algorithm_->name));
    }
    server_.first_height = height_.value_or(first_height_of(*algorithm_, *epoch));
    server_.blocks_per_job = blocks_per_job_.value_or(algorithm_->has_periods() ? 1 : 0);
    // A served pool's miner may have other devices, and vardiff is slow to lower a high start.
    if (!serve_) {
      const double rate = guess_hashrate(*algorithm_, infos, cpu_threads);
      server_.first_hashes_per_share = rate / server_.shares_per_second;
      if (algorithm_->has_graphs() && !algorithm_->is_tiny() && !duration_) plan_graph_shares(rate);
    }
    return {algorithm_, *epoch};
  }

  /// Even at the lowest difficulty, only one graph in 42 gives a share.
  void plan_graph_shares(double rate) {
    shares_ = shares_.value_or(default_graph_shares);
    const Seconds time{static_cast<double>(*shares_) * algorithm_->nonces_per_proof() / rate};
    if (time > longest_default_time) {
      throw UsageError(fmt::format(
          "a few shares of {} would take these devices about {}; give a --duration, or try "
          "-a cuckaroo-tiny",
          algorithm_->name, format_duration(time.count())));
    }
    log::info("mining until {} shares are accepted, which should take about {}", *shares_,
              format_duration(time.count()));
  }

  [[nodiscard]] int serve(const pool::demo::Server& server, const DatasetId& dataset) const {
    os::note_stop_signals();
    std::cout << server.url() << '\n' << std::flush;
    log::info("serving {}; mine it with: dagmine -a {} -o {} -u demo", dataset.text(),
              algorithm_->name, server.url());
    os::wait_for_stop_signal(duration_);
    print_counts(server.counts());
    return 0;
  }

  [[nodiscard]] int mine(const pool::demo::Server& server, config::Config config,
                         const DaemonOptions::Trial& trial) const {
    config.algorithm = algorithm_;
    config.pools = {
        {.url = pool::parse_url(server.url()), .algorithm = algorithm_, .user = "demo"}};
    const Clock::duration default_time = shares_ ? longest_default_time : default_mining_time;
    const Snapshot end = run_daemon({.config = std::move(config),
                                     .duration = duration_.value_or(default_time),
                                     .trial = trial});
    print_summary(trial.dataset, end);
    print_heights(*algorithm_, *server_.first_height, server.counts());
    print_counts(server.counts());
    if (end.shares().accepted == 0) {
      throw std::runtime_error("no share was accepted; give the demo more time with --duration");
    }
    return 0;
  }

  const Algorithm* algorithm_ = nullptr;
  std::optional<std::uint64_t> epoch_;
  std::optional<std::uint64_t> height_;
  std::optional<std::uint32_t> blocks_per_job_;
  std::optional<Clock::duration> duration_;
  std::optional<std::uint64_t> shares_;
  pool::demo::ServerOptions server_;
  bool serve_ = false;
  DeviceFlags device_flags_;
};

}  // namespace

std::unique_ptr<Command> make_demo_command() {
  return std::make_unique<DemoCommand>();
}

}  // namespace dagmine
