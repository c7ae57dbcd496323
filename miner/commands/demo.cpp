#include <algorithm>
#include <iostream>

#include "miner/commands/commands.h"
#include "miner/commands/device_flags.h"
#include "miner/console/log.h"
#include "miner/daemon/daemon.h"
#include "miner/devices/discovery.h"
#include "miner/process/stop_signals.h"
#include "pool/demo/server.h"

namespace dagmine {
namespace {

using namespace std::chrono_literals;

/// Etchash's dataset at this epoch is over 4 GiB, as on the chain today.
constexpr std::uint32_t gpu_epoch = 433;
constexpr auto default_mining_time = 8s;

void print_counts(const pool::demo::ServerCounts& counts) {
  std::cout << "pool       " << counts.accepted << " accepted, " << counts.rejected << " rejected, "
            << counts.stale << " stale, " << counts.logins << " logins\n";
}

void print_summary(const DatasetId& dataset, const Snapshot& end) {
  std::cout << "dataset    " << dataset.text() << ", "
            << format_size(dataset.spec().dataset_bytes()) << '\n';
  for (const DeviceStats& device : end.devices) {
    std::cout << "device     " << device.info.id() << ", " << printable(device.info.name) << ": "
              << (device.state == DeviceState::mining ? format_hashrate(device.hashrate.last_15m)
                                                      : std::string(to_string(device.state)))
              << '\n';
  }
  std::cout << "hashrate   " << format_hashrate(end.hashrate().last_15m) << '\n'
            << "shares     " << to_string(end.shares()) << '\n';
}

class DemoCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("-a,--algo", "NAME", algorithm_names() + " (default: etchash)",
              [this](const std::string& name) { algorithm_ = &algorithm_named(name); });
    flags.add("--epoch", "N", "The dataset to mine (default: 433 with a GPU, else 0)",
              [this](const std::string& text) { epoch_ = parse_integer(text, 0, max_epoch); });
    flags.add("--duration", "SECONDS",
              "How long to mine once the dataset is ready (default: 8), or to serve",
              [this](const std::string& text) { duration_ = parse_seconds(text); });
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
    device_flags_.declare_for_daemon(flags);
  }

  int run() override {
    exit_on_stop_signal(serve_ ? 0 : 1);
    config::Config config = device_flags_.over({});
    std::vector<Device> devices;
    if (!serve_ || !epoch_) devices = find_devices({config.devices.backend, config.devices.select});
    const DatasetId dataset = choose_dataset(devices);

    log::info("preparing the light cache of {}", dataset.text());
    const auto cache = std::make_shared<const LightCache>(
        LightCache::obtain(dataset.spec(), open_cache_folder(config.cache_dir)));
    const pool::demo::Server server(*algorithm_, {dataset.epoch, cache->dataset(), cache}, server_);
    return serve_ ? serve(server, dataset)
                  : mine(server, std::move(config), {std::move(devices), dataset, cache});
  }

 private:
  [[nodiscard]] DatasetId choose_dataset(const std::vector<Device>& devices) const {
    const bool has_gpu =
        std::ranges::any_of(devices, [](const Device& device) { return device.info.is_gpu; });
    const std::uint64_t number = epoch_.value_or(has_gpu ? gpu_epoch : 0);
    const auto epoch = epoch_numbered(*algorithm_, number);
    if (!epoch) throw UsageError("--epoch: " + std::to_string(number) + " is past the last epoch");
    return {algorithm_, *epoch};
  }

  [[nodiscard]] int serve(const pool::demo::Server& server, const DatasetId& dataset) const {
    note_stop_signals();
    std::cout << server.url() << '\n' << std::flush;
    log::info("serving {}; mine it with: dagmine -a {} -o {} -u demo", dataset.text(),
              algorithm_->name, server.url());
    wait_for_stop_signal(duration_);
    print_counts(server.counts());
    return 0;
  }

  [[nodiscard]] int mine(const pool::demo::Server& server, config::Config config,
                         const DaemonOptions::Trial& trial) const {
    config.algorithm = algorithm_;
    config.pools = {
        {.url = pool::parse_url(server.url()), .algorithm = algorithm_, .user = "demo"}};
    const Snapshot end = run_daemon({.config = std::move(config),
                                     .duration = duration_.value_or(default_mining_time),
                                     .status_interval = 2s,
                                     .trial = trial});
    print_summary(trial.dataset, end);
    print_counts(server.counts());
    if (end.shares().accepted == 0) {
      throw std::runtime_error("no share was accepted; give the demo more time with --duration");
    }
    return 0;
  }

  const Algorithm* algorithm_ = &algorithm_named("etchash");
  std::optional<std::uint64_t> epoch_;
  std::optional<Clock::duration> duration_;
  pool::demo::ServerOptions server_;
  bool serve_ = false;
  DeviceFlags device_flags_;
};

}  // namespace

std::unique_ptr<Command> make_demo_command() {
  return std::make_unique<DemoCommand>();
}

}  // namespace dagmine
