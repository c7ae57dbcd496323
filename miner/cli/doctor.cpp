#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "base/log/log.h"
#include "base/os/files.h"
#include "base/os/host.h"
#include "base/os/machine.h"
#include "base/os/pci.h"
#include "config/addresses.h"
#include "config/overrides.h"
#include "kernels/algo/coins.h"
#include "kernels/engine/room.h"
#include "miner/cli/api_client.h"
#include "miner/cli/build_info.h"
#include "miner/cli/commands.h"
#include "miner/cli/mining_flags.h"
#include "miner/devices/discovery.h"
#include "miner/stats/status_table.h"

namespace dagmine {
namespace {

namespace fs = std::filesystem;

/// The daemon's, and a worker's with its driver. docs/performance.md has the measured figures.
constexpr std::uint64_t daemon_bytes = 200 * mib;
constexpr std::uint64_t worker_bytes = 200 * mib;

class Report {
 public:
  static void section(std::string_view title) { std::cout << '\n' << title << '\n'; }
  static void note(const std::string& text) { print("", text); }
  void check(bool is_fine, const std::string& text, const std::string& fault = {}) {
    problems_ += is_fine ? 0 : 1;
    print(is_fine ? "ok" : "PROBLEM", is_fine || fault.empty() ? text : text + ": " + fault);
  }
  void problem(const std::string& text) { check(false, text); }
  [[nodiscard]] int problems() const { return problems_; }

 private:
  static void print(std::string_view mark, const std::string& text) {
    std::cout << fmt::format("  {:<8}{}\n", mark, printable(text));
  }

  int problems_ = 0;
};

/// A message about a config quotes the value at fault, which may be a wallet in the wrong place.
std::string without_long_words(const std::string& message) {
  constexpr std::size_t shortest_secret = 16;
  std::string text;
  for (const std::string_view part : split(message, '"')) {
    const bool is_quoted = std::ranges::count(text, '"') % 2 == 1;
    text.append(is_quoted && part.size() >= shortest_secret ? "***" : part) += '"';
  }
  text.pop_back();
  return text;
}

void check_folder(Report& report, const std::string& key, fs::path folder) {
  if (folder.empty()) return Report::note(key + " is not set, so nothing is kept there");
  const std::string text = key + " " + folder.string();
  std::error_code error;
  while (!fs::exists(folder, error) && folder.has_relative_path())
    folder = fs::absolute(folder).parent_path();
  error = fs::is_directory(folder, error) ? os::check_writable(folder)
                                          : std::make_error_code(std::errc::not_a_directory);
  report.check(!error, text, "it cannot be written: " + error.message());
}

void check_config(Report& report, const config::Config& config) {
  for (const pool::Settings& pool : config.pools) {
    Report::note(fmt::format("pool {}{}, for {}", pool.name.empty() ? "" : pool.name + " at ",
                             pool.url.text(), pool.algorithm->name));
  }
  for (const std::string& warning : config::unpayable_users(config)) report.problem(warning);
  check_folder(report, "cache_dir", config.cache_dir);
  check_folder(report, "state_dir", config.state_dir);
  if (const auto& command = config.events.command; !command.empty()) {
    const std::error_code error = os::check_runnable(command.front());
    report.check(!error, "events.command " + command.front(),
                 "it cannot be run: " + error.message());
  }
  if (config.events.webhook) Report::note("events.webhook is set");
  if (config.events.heartbeat) Report::note("events.heartbeat is set");
  if (const auto opening =
          config.schedule.closed_until(os::local_time_of_week(std::chrono::system_clock::now()))) {
    Report::note("the schedule allows no mining until " + *opening);
  }
}

/// By today's estimate of each coin's dataset. An algorithm of no coin passes.
bool may_fit(const Algorithm& algorithm, std::uint64_t room_bytes) {
  if (room_bytes < algorithm.least_graph_bytes()) return false;
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  const auto is_its = [&](const Coin& coin) { return coin.algorithm == algorithm.name; };
  const auto fits = [&](const Coin& coin) {
    return is_its(coin) && coin.dag_bytes_on(today) < room_bytes;
  };
  return std::ranges::none_of(coins(), is_its) || std::ranges::any_of(coins(), fits);
}

/// Returns how many would mine.
std::size_t check_devices(Report& report, const config::Config& config) {
  const DeviceChoice choice{config.devices.backend, config.devices.select};
  const Inventory inventory = discover_devices(drivers_for(choice));
  for (const std::string& note : inventory.notes) {
    std::ranges::count(inventory.failures, note) > 0 ? report.problem(note) : Report::note(note);
  }
  for (const Device& device : inventory.devices) {
    const DeviceInfo& info = device.info;
    Report::note(fmt::format("{}: {}, {}, driver {}{}", info.id(), info.name_and_address(),
                             format_size(info.total_memory_bytes), info.driver,
                             info.unusable.empty() ? "" : "; unusable: " + info.unusable));
  }
  std::vector<Device> chosen;
  try {
    chosen = choose_devices(inventory, choice);
  } catch (const std::exception& error) {
    report.problem(error.what());
    return 0;
  }
  if (!choice.backend && choice.select.empty() && !chosen.front().info.is_gpu) {
    const std::string sign = sign_of_lost_gpu(inventory, os::gpu_addresses());
    report.problem("only the CPU would mine, as " + (sign.empty() ? "no GPU was found" : sign));
  }
  for (const Device& device : chosen) {
    const std::uint64_t cap =
        config::settings_of(config.devices, device.info).engine.max_dataset_bytes;
    const std::uint64_t room_bytes = capped(device.info.total_memory_bytes, cap);
    const auto fits = [&](std::size_t place) {
      return may_fit(*config.pools[place].algorithm, room_bytes);
    };
    report.check(config.pools.empty() || std::ranges::any_of(pools_of(config, device.info), fits),
                 device.info.id() + " would mine",
                 "no pool's graphs or whole dataset seem to fit it");
  }
  for (const config::Override& entry : config.devices.overrides) {
    const auto is_named = [&](const Device& device) { return names(entry, device.info); };
    if (std::ranges::none_of(chosen, is_named))
      report.problem("devices.overrides: no device in use is " + entry.device);
  }
  return chosen.size();
}

void check_limits(Report& report, std::uint64_t devices) {
  const os::Machine machine = os::describe_machine();
  const std::uint64_t needed_bytes = daemon_bytes + devices * worker_bytes;
  report.check(
      machine.total_memory_bytes >= needed_bytes,
      fmt::format("{} cores, {} of memory, {} free", machine.cores,
                  format_size(machine.total_memory_bytes), format_size(machine.free_memory_bytes)),
      "the workers need about " + format_size(needed_bytes));
  const std::optional<os::Limits> limits = os::limits();
  if (!limits) return;
  // A driver opens dozens of files and threads in each worker.
  for (const auto& [name, limit, needed] :
       {std::tuple{"open files (ulimit -n)", limits->open_files, std::uint64_t{256}},
        {"processes (ulimit -u)", limits->processes, 32 * (devices + 1)}}) {
    report.check(limit.value_or(needed) >= needed,
                 fmt::format("{}: {}", name, limit ? std::to_string(*limit) : "no limit"),
                 fmt::format("raise it to {}", needed));
  }
  report.check(
      !limits->address_space_bytes,
      "address space (ulimit -v): " +
          (limits->address_space_bytes ? format_size(*limits->address_space_bytes) : "no limit"),
      "GPU drivers reserve far more than they use");
}

void check_daemon(Report& report, const config::Api& api) {
  if (!api.bind || api.bind->port == 0) return Report::note("the API has no fixed address to ask");
  const nlohmann::json stats = fetch_stats(std::array{reachable_at(*api.bind)}).front();
  if (stats.contains("error")) return Report::note("none answers at " + api.bind->text());
  const Judgement judgement = judgement_in(stats);
  report.check(judgement.status == Status::ok || judgement.status == Status::paused,
               "it is " + to_string(judgement));
}

class DoctorCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("file", "FILE", "A JSON config, as with -c",
              [this](const std::string& path) { mining_flags_.set_file(path); });
    mining_flags_.declare(flags);
  }

  int run() override {
    log::set_level(log::Level::error);  // The report says it all.
    std::cout << build_info() << "\nsystem: " << printable(os::system_name()) << '\n';
    Report report;
    Report::section("Config");
    const config::Config config = read_config(report);
    Report::section("Drivers and devices");
    const std::size_t devices = check_devices(report, config);
    Report::section("Limits");
    check_limits(report, devices);
    Report::section("A running daemon");
    check_daemon(report, config.api);
    std::cout << '\n'
              << (report.problems() == 0 ? "No problem was found."
                                         : fmt::format("Problems: {}.", report.problems()))
              << '\n';
    return report.problems() == 0 ? 0 : 1;
  }

 private:
  /// The defaults, if there is none or it is wrong.
  config::Config read_config(Report& report) {
    if (!mining_flags_.names_pools() && !os::check_readable(os::service_config()))
      mining_flags_.set_file(os::service_config().string());
    try {
      if (!mining_flags_.names_pools()) {
        Report::note("none was given; name one with -c");
        return mining_flags_.without_pools();
      }
      config::Config config = mining_flags_.resolved();
      report.check(true, "it is valid");
      check_config(report, config);
      return config;
    } catch (const config::Error& error) {
      report.problem(without_long_words(error.what()));
      Report::note("the checks below go by the defaults, and not by this config");
      return {};
    }
  }

  MiningFlags mining_flags_;
};

}  // namespace

std::unique_ptr<Command> make_doctor_command() {
  return std::make_unique<DoctorCommand>();
}

}  // namespace dagmine
