#include "miner/daemon/daemon.h"

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include "miner/console/log.h"
#include "miner/daemon/rig.h"
#include "miner/devices/discovery.h"
#include "miner/stats/http.h"
#include "miner/version.h"
#include "pool/client.h"

namespace dagmine {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;

constexpr auto tick_interval = 250ms;
constexpr auto report_interval = 60s;
/// These two, and the wait for the workers, keep a stop under 3 s.
constexpr auto time_to_verify = 500ms;
constexpr auto time_to_answer = 1s;

/// One thread owns all of this. Finding devices, reaching the pool and loading the light cache
/// each take a while, so they all start at once and meet in whatever order they end.
class Daemon {
 public:
  explicit Daemon(const DaemonOptions& options)
      : options_(options),
        config_(options.config),
        launcher_(io_.get_executor(), config_.devices.engine, config_.cache_dir),
        caches_(post_, open_cache_folder(config_.cache_dir),
                [this] {
                  if (rig_) rig_->light_cache_ready();
                }),
        client_(io_.get_executor(), config_.pools, "dagmine/" + std::string(version()),
                pool_events()) {
    for (const pool::Settings& pool : config_.pools) pools_.push_back({.url = pool.url.text()});
  }

  Snapshot run() {
    log::info("dagmine {} starting", version());
    signals_.async_wait([this](const boost::system::error_code& cancelled, int signal) {
      if (!cancelled) stop(signal == SIGINT ? "SIGINT" : "SIGTERM");
    });
    if (options_.duration && !options_.trial) stop_after(*options_.duration);
    start_http();
    start_devices();
    client_.start();
    after(ticker_, tick_interval, &Daemon::tick);
    io_.run();

    if (rig_) rig_->close();
    const Snapshot end = snapshot();
    last_running_.taken = end.taken;
    for (std::size_t i = 0; i < end.devices.size(); ++i) {
      last_running_.devices.at(i).shares = end.devices[i].shares;
    }
    log::info("stopped after {:.1f} s; shares: {}", to_seconds(end.taken - end.started),
              to_string(end.shares()));
    if (!failure_.empty()) throw std::runtime_error(failure_);
    return last_running_;
  }

 private:
  void after(asio::steady_timer& timer, Clock::duration delay, std::function<void(Daemon*)> step) {
    timer.expires_after(delay);
    timer.async_wait([this, step = std::move(step)](const boost::system::error_code& cancelled) {
      if (!cancelled) step(this);
    });
  }

  void start_http() {
    if (!config_.api.bind) return;
    const auto stats = [this] { return HttpReply{"application/json", to_json(snapshot())}; };
    try {
      http_.emplace(io_.get_executor(), *config_.api.bind, HttpRoutes{{"/api/v1/stats", stats}});
      log::info("stats at http://{}/api/v1/stats", http_->address().text());
    } catch (const std::runtime_error& error) {
      // A second miner on a machine should not fail over a port that nobody asked for.
      if (config_.api != config::Api{}) throw;
      log::warning("{}", error.what());
    }
  }

  void start_devices() {
    if (const auto& trial = options_.trial) {
      caches_.add(trial->dataset, trial->cache);
      start_rig(trial->devices);
      return;
    }
    const DeviceChoice choice{config_.devices.backend, config_.devices.select};
    launcher_.start_ahead(choice);
    finder_.run([this, choice] {
      return [this, devices = find_devices(choice)] {
        if (!stopping_) start_rig(devices);
      };
    });
  }

  void start_rig(const std::vector<Device>& devices) {
    rig_.emplace(devices, launcher_, caches_, post_, [this](const pool::Share& share) {
      client_.submit(share);
      if (stopping_ && !rig_->is_verifying()) stop_client();
    });
    launcher_.cancel_ahead();
    rig_->set_job(job_);
  }

  pool::ClientEvents pool_events() {
    const auto inform = [this](std::size_t index, const std::string& text) {
      log::info("{}: {}", pools_[index].url, text);
    };
    pool::ClientEvents events{
        .connecting =
            [this](std::size_t index) {
              pool_ = index;
              log::info("connecting to {}", pools_[index].url);
            },
        .connected =
            [this](std::size_t index, pool::Dialect dialect) {
              leave_pool();
              PoolStats& pool = pools_[pool_ = index];
              pool.connected = true;
              pool.dialect = to_string(dialect);
              ++pool.logins;
              log::info("logged in to {} ({})", pool.url, pool.dialect);
            },
        .disconnected =
            [this](std::size_t index, const std::string& reason, Clock::duration retry_in) {
              leave_pool();
              pools_[index].last_error = reason;
              set_job(nullptr);
              log::warning("{}: {}; next try in {:.1f} s", pools_[index].url, reason,
                           to_seconds(retry_in));
            },
        .job = [this](const pool::JobPtr& job) { take_job(job); },
        .paused = [this] { set_job(nullptr); },
        .verdict = [this](const pool::Verdict& verdict) { rig_->settle(verdict); },
        .warning =
            [this](std::size_t index, const std::string& text) {
              log::warning("{}: {}", pools_[index].url, text);
            },
        .notice = inform};
    if (config_.log.protocol) events.trace = inform;
    return events;
  }

  void leave_pool() {
    pools_[pool_].connected = false;
    pools_[pool_].dialect.clear();
  }

  void set_job(const pool::JobPtr& job) {
    const Clock::time_point now = Clock::now();
    if (job_) pools_[job_->pool].in_use += now - job_since_;
    job_ = job;
    job_since_ = now;
    if (rig_) rig_->set_job(job);
  }

  void report_hashrate(Clock::time_point now) {
    if (now < next_report_ || !job_) return;
    const auto hashrate = static_cast<std::uint64_t>(snapshot().hashrate().last_60s);
    if (hashrate == 0) return;
    client_.report(hashrate);
    next_report_ = now + report_interval;
  }

  void take_job(const pool::JobPtr& job) {
    const DatasetId dataset = DatasetId::of(*job);
    const bool new_dataset = !job_ || DatasetId::of(*job_) != dataset;
    set_job(job);
    ++pools_[job->pool].jobs;
    pools_[job->pool].dialect = to_string(job->dialect);
    if (new_dataset) {
      caches_.want(dataset);
      log::info("jobs are for {}", dataset.text());
    }
    log::debug("job {}: one share in {:.0f} hashes", job->id, job->work.target.expected_hashes());
  }

  void tick() {
    if (stopping_) return;
    after(ticker_, tick_interval, &Daemon::tick);
    if (const auto now = Clock::now(); now >= next_status_) {
      next_status_ = now + options_.status_interval;
      if (!options_.trial || timing_) log::info("{}", status_line(snapshot()));
    }
    if (!rig_) return;
    rig_->tick();
    report_hashrate(Clock::now());

    const auto& devices = rig_->supervisors();
    const auto is_lost = [this](const Supervisor& device) {
      return options_.trial ? device.state() == DeviceState::parked : device.has_given_up();
    };
    if (std::ranges::all_of(devices, is_lost)) {
      failure_ = "no device can mine; " + devices[0].id() + ": " + devices[0].reason();
      stop("every device is parked");
    } else if (options_.duration && !timing_ &&
               std::ranges::any_of(devices, &Supervisor::has_hashed)) {
      stop_after(*options_.duration);
    }
  }

  void stop_after(Clock::duration duration) {
    timing_ = true;
    after(deadline_, duration, [](Daemon* self) { self->stop("the time is up"); });
  }

  /// Shares already found get a moment to be verified, sent and answered.
  void stop(std::string_view reason) {
    if (std::exchange(stopping_, true)) return;
    log::info("stopping: {}", reason);
    last_running_ = snapshot();
    launcher_.cancel_ahead();
    if (rig_) rig_->stop();
    after(deadline_, rig_ && rig_->is_verifying() ? time_to_verify : 0ms, &Daemon::stop_client);
  }

  void stop_client() {
    if (!std::exchange(client_stopped_, true)) client_.stop(time_to_answer, [this] { io_.stop(); });
  }

  [[nodiscard]] Snapshot snapshot() const {
    Snapshot snapshot{.started = process_start,
                      .taken = Clock::now(),
                      .algorithm = std::string(config_.pools[pool_].algorithm->name),
                      .job = job_,
                      .pools = pools_};
    if (job_) snapshot.pools[job_->pool].in_use += snapshot.taken - job_since_;
    for (std::size_t i = 0; rig_ && i < pools_.size(); ++i) {
      Farm::Account account = rig_->farm().of_pool(i);
      snapshot.pools[i].shares = account.counts;
      snapshot.pools[i].tally = std::move(account.tally);
    }
    snapshot.pool = snapshot.pools[pool_];
    if (!rig_) return snapshot;
    for (const Supervisor& device : rig_->supervisors()) {
      snapshot.devices.push_back(device.stats(snapshot.taken));
    }
    return snapshot;
  }

  const DaemonOptions& options_;
  const config::Config& config_;
  asio::io_context io_{1};
  Background::Post post_ = [this](Background::Callback next) { asio::post(io_, std::move(next)); };
  asio::signal_set signals_{io_, SIGINT, SIGTERM};
  asio::steady_timer ticker_{io_};
  asio::steady_timer deadline_{io_};

  Launcher launcher_;
  Background finder_{post_};
  LightCaches caches_;
  std::optional<Rig> rig_;  ///< Once the devices are known.
  pool::Client client_;
  std::optional<HttpServer> http_;

  pool::JobPtr job_;
  Clock::time_point job_since_;
  std::vector<PoolStats> pools_;
  std::size_t pool_ = 0;  ///< The one in use, or being tried.
  Clock::time_point next_report_;
  Clock::time_point next_status_ = Clock::now() + options_.status_interval;
  bool timing_ = false;
  bool stopping_ = false;
  bool client_stopped_ = false;
  std::string failure_;
  Snapshot last_running_;
};

}  // namespace

Snapshot run_daemon(const DaemonOptions& options) {
  return Daemon(options).run();
}

}  // namespace dagmine
