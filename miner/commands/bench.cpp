#include <algorithm>
#include <array>
#include <csignal>
#include <iostream>

#include "kernels/tlb_reach.h"
#include "miner/bench/advice.h"
#include "miner/bench/files.h"
#include "miner/bench/plot.h"
#include "miner/bench/reports.h"
#include "miner/bench/results_json.h"
#include "miner/bench/runner.h"
#include "miner/bench/sizes.h"
#include "miner/commands/commands.h"
#include "miner/commands/device_flags.h"
#include "miner/console/log.h"
#include "miner/console/progress.h"
#include "miner/devices/discovery.h"
#include "miner/version.h"

namespace dagmine {
namespace {

using bench::Results;

volatile std::sig_atomic_t stop_requested = 0;

/// The first signal keeps the points so far. A second ends the program at once.
void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = [](int) { stop_requested = 1; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

struct Output {
  const char* flag;
  const char* help;
  std::string (*render)(const Results&, Date);
  std::filesystem::path path;  ///< Empty if it was not asked for; "-" is standard output.
};

template <typename T>
void add_once(std::vector<T>& values, const T& value) {
  if (std::ranges::count(values, value) == 0) values.push_back(value);
}

template <typename T>
void replace_if_given(std::vector<T>& axis, const std::vector<T>& given) {
  if (!given.empty()) axis = given;
}

std::uint32_t tuning_flag(const std::string& text, std::uint32_t Tuning::* member) {
  EngineOptions options;
  options.tuning.*member = static_cast<std::uint32_t>(parse_integer(text, 1, 1 << 20));
  if (!options.problem().empty()) throw UsageError(options.problem());
  return options.tuning.*member;
}

std::uint64_t chunk_flag(const std::string& text) {
  const EngineOptions options{.chunk_bytes = parse_size(text).value_or(0)};
  if (options.chunk_bytes == 0) throw UsageError("\"" + text + "\" is not a size, such as 512M");
  if (!options.problem().empty()) throw UsageError(options.problem());
  return options.chunk_bytes;
}

void log_point(const bench::Series& series, const bench::Point& point) {
  const std::string where =
      fmt::format("{}: {} at {}", series.device.id, series.algorithm, format_size(point.dag_bytes));
  if (point.ran()) {
    log::info("{}: {}", where, format_hashrate(point.hashrate));
  } else {
    log::warning("{}: skipped: {}", where, point.skipped);
  }
}

class BenchCommand : public Command {
 public:
  void declare(Flags& flags) override {
    declare_axes(flags);
    device_flags_.declare_common(flags);
    flags.add(
        "--seconds", "S", "Time each point for this long (default: until it is steady)",
        [this](const std::string& text) { duration_ = Seconds(parse_decimal(text, 0.001, 3600)); });
    for (Output& output : outputs_) {
      flags.add(output.flag, "FILE", output.help, [&output](const std::string& path) {
        if (path != "-") bench::check_writable(path);
        output.path = path;
      });
    }
    flags.add(
        "--compare", "FILE", "Overlay earlier JSON results, or dagSimCL's files",
        [this](const std::string& path) { add_once(compared_, std::filesystem::path(path)); },
        Flags::Count::several);
    flags.add_switch("--no-measure", "Use no device: report on the --compare files alone",
                     no_measure_);
  }

  int run() override {
    if (no_measure_ && compared_.empty()) throw UsageError("--no-measure needs --compare FILE");
    check_epochs_exist();
    check_outputs_are_apart();
    const std::vector<bench::Series> earlier = read_compared();

    const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    const Date today = std::chrono::floor<std::chrono::days>(now);
    const std::chrono::hh_mm_ss time(now - today);
    const bench::Origin origin{
        .version = std::string(version()),
        .started =
            fmt::format("{}T{:02}:{:02}:{:02}Z", bench::iso_date(today), time.hours().count(),
                        time.minutes().count(), time.seconds().count())};

    Results results = no_measure_ ? Results{.origin = origin} : measure(origin);
    const bool nothing_ran =
        !no_measure_ && !results.interrupted &&
        std::ranges::all_of(results.series, [](const auto& each) { return each.curve().empty(); });
    results.series.insert(results.series.end(), earlier.begin(), earlier.end());
    const bool is_written = write_outputs(results, today);
    if (nothing_ran) throw std::runtime_error("no point could be measured; the reasons are above");
    return is_written ? 0 : 1;
  }

 private:
  void declare_axes(Flags& flags) {
    flags.add("--sizes", "SIZES", "As in 1G,4G or 128M:2G:128M (default: 128M up to what fits)",
              [this](const std::string& text) { sizes_ = bench::parse_sizes(text); });
    flags.add_list(
        "--epoch", "Measure these epochs' own datasets", [this](const std::string& text) {
          add_once(epochs_, static_cast<std::uint32_t>(parse_integer(text, 0, max_epoch)));
        });
    flags.add_list("-a,--algo", algorithm_names() + " (default: ethash)",
                   [this](const std::string& name) {
                     add_once(algorithms_, std::string(algorithm_named(name).name));
                   });
    flags.add_list("--coin", "Picks algorithms: " + coin_tickers(),
                   [this](const std::string& text) {
                     const Coin* coin = find_coin(text);
                     if (coin == nullptr)
                       throw UsageError("\"" + text + "\" is not one of " + coin_tickers());
                     add_once(algorithms_, std::string(coin->algorithm));
                   });
    flags.add_list("--backend", "auto, cuda, opencl, cpu",
                   [this](const std::string& text) { add_once(backends_, backend_flag(text)); });
    flags.add_list("--layout", "Ways to place the dataset, as in single,split",
                   [this](const std::string& text) { add_once(layouts_, layout_flag(text)); });
    flags.add_list("--chunks", "Several values for --chunk, as in 256M,1G",
                   [this](const std::string& text) { add_once(chunks_, chunk_flag(text)); });
    flags.add_list("--group-sizes", "Work-group sizes, as in 64,128 (default: the tuner's)",
                   [this](const std::string& text) {
                     add_once(group_sizes_, tuning_flag(text, &Tuning::group_size));
                   });
    flags.add_list("--hashes-in-flight",
                   "For each team of threads, as in 4,8 (default: the tuner's)",
                   [this](const std::string& text) {
                     add_once(hashes_in_flight_, tuning_flag(text, &Tuning::hashes_in_flight));
                   });
  }

  void check_epochs_exist() const {
    for (const std::string& name : algorithms_) {
      const Algorithm& algorithm = algorithm_named(name);
      for (const std::uint32_t number : epochs_) {
        if (!algorithm.has_epochs() || epoch_numbered(algorithm, number)) continue;
        throw UsageError(fmt::format("--epoch: {} is past the last epoch of {}", number, name));
      }
    }
  }

  void check_outputs_are_apart() const {
    const auto resolved = [](const std::filesystem::path& path) {
      std::error_code error;
      const auto full = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
      return error ? path : full;
    };
    std::vector<std::filesystem::path> taken = compared_;
    for (const Output& output : outputs_) {
      if (output.path.empty()) continue;
      if (std::ranges::count(taken, resolved(output.path), resolved) > 0) {
        throw UsageError(fmt::format("{}: \"{}\" is already named by another flag; choose another",
                                     output.flag, output.path.string()));
      }
      taken.push_back(output.path);
    }
  }

  [[nodiscard]] std::vector<bench::Series> read_compared() const try {
    std::vector<bench::Series> all;
    for (const auto& path : compared_) {
      for (const bench::Series& series : bench::read_results(path)) add_once(all, series);
    }
    return all;
  } catch (const std::invalid_argument& error) {
    throw UsageError(std::string("--compare: ") + error.what());
  }

  /// Of several back ends, one that has no device costs only a warning.
  [[nodiscard]] std::vector<Device> chosen_devices(DeviceChoice choice) const {
    std::vector<std::optional<Backend>> backends{std::nullopt};
    replace_if_given(backends, backends_);
    choice.backend = backends.size() == 1 ? backends.front() : std::nullopt;
    const auto drivers = backends.size() == 1 ? drivers_for(choice) : installed_drivers();
    const Inventory inventory = discover_devices(drivers, {.with_free_memory = true});
    std::vector<Device> devices;
    for (const auto backend : backends) {
      choice.backend = backend;
      try {
        for (const Device& device : choose_devices(inventory, choice)) add_once(devices, device);
      } catch (const std::runtime_error& error) {
        if (devices.empty() && backend == backends.back()) throw;
        log::warning("{}", error.what());
      }
    }
    return devices;
  }

  [[nodiscard]] bench::Axes axes_for(const std::vector<Device>& devices,
                                     const EngineOptions& engine) const {
    bench::Axes axes{.cpu_threads = engine.cpu_threads, .sizes = sizes_, .epochs = epochs_};
    for (const Device& device : devices) axes.devices.push_back(device.info);
    std::vector<std::uint64_t> chunks = chunks_;
    if (engine.chunk_bytes != 0) add_once(chunks, engine.chunk_bytes);
    replace_if_given(axes.algorithms, algorithms_);
    replace_if_given(axes.layouts, layouts_);
    replace_if_given(axes.chunks, chunks);
    replace_if_given(axes.group_sizes, group_sizes_);
    replace_if_given(axes.hashes_in_flight, hashes_in_flight_);
    return axes;
  }

  [[nodiscard]] Results measure(const bench::Origin& origin) const {
    const DeviceSettings settings = device_flags_.settings();
    const std::vector<Device> devices = chosen_devices(settings.choice);
    catch_stop_signals();
    bench::Runner runner(devices, settings.cache_dir, duration_,
                         [] { return stop_requested != 0; });
    ProgressDisplay display;
    const bench::SweepHost host{
        .measure = [&](const auto& request, const auto& tick) { return runner.run(request, tick); },
        .now = [] { return std::chrono::steady_clock::now().time_since_epoch(); },
        .show =
            [&](const bench::SweepProgress& progress) {
              if (!log::is_terminal()) return;  // The line for each point is enough there.
              const auto left = static_cast<long>(progress.left.count());
              display.update("bench",
                             fmt::format("{}, {}:{:02} left", progress.doing, left / 60, left % 60),
                             progress.elapsed / (progress.elapsed + progress.left));
            },
        .finished = log_point};
    Results results = bench::sweep(axes_for(devices, settings.engine), origin, host);
    for (const Device& device : devices) store_reach(device.info, results, settings.cache_dir);
    return results;
  }

  /// From the first series that shows it, as the reach is the card's and not a layout's.
  static void store_reach(const DeviceInfo& device, const Results& results,
                          const std::filesystem::path& cache_dir) {
    for (const bench::Series& series : results.series) {
      const auto reach = bench::diagnose(series).tlb_reach_bytes();
      if (series.device.id != device.id() || !reach) continue;
      write_tlb_reach(open_cache_folder(cache_dir), device, *reach);
      log::info("{}: its TLB reaches {}", device.id(), format_size(*reach));
      return;
    }
  }

  /// A file that cannot be written does not cost the others.
  [[nodiscard]] bool write_outputs(const Results& results, Date today) const {
    bool is_written = true;
    std::string printed = bench::to_text(results, today);
    for (const Output& output : outputs_) {
      try {
        if (output.path == "-") {
          printed = output.render(results, today);
        } else if (!output.path.empty()) {
          bench::write_report(output.path, output.render(results, today));
        }
      } catch (const std::runtime_error& error) {
        log::error("{}", error.what());
        is_written = false;
      }
    }
    std::cout << printed << std::flush;
    return is_written;
  }

  std::array<Output, 4> outputs_{{
      {"--json", "Write all that was measured; - is standard output", bench::to_json},
      {"--csv", "Write a row for each point",
       [](const Results& results, Date) { return bench::to_csv(results); }},
      {"--html", "Write a report as one page", bench::to_html},
      {"--svg", "Write the plot alone",
       [](const Results& results, Date) { return bench::plot(results); }},
  }};
  DeviceFlags device_flags_;
  std::vector<std::uint64_t> sizes_;
  std::vector<std::uint32_t> epochs_;
  std::vector<std::string> algorithms_;
  std::vector<std::optional<Backend>> backends_;
  std::vector<Layout> layouts_;
  std::vector<std::uint64_t> chunks_;
  std::vector<std::uint32_t> group_sizes_;
  std::vector<std::uint32_t> hashes_in_flight_;
  Seconds duration_{};
  std::vector<std::filesystem::path> compared_;
  bool no_measure_ = false;
};

}  // namespace

std::unique_ptr<Command> make_bench_command() {
  return std::make_unique<BenchCommand>();
}

}  // namespace dagmine
