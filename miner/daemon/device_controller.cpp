#include "miner/daemon/device_controller.h"

#include <algorithm>

#include "base/log/log.h"

namespace dagmine {
namespace {

using namespace std::chrono_literals;

/// A busy worker must not keep the event loop from the pool.
constexpr int messages_per_turn = 32;
/// A new worker needs the old one's memory, but one that is stuck in a driver may never end.
constexpr auto dying_timeout = 5s;
/// How long a mining device may report no hash. A new period's program compiles in less.
constexpr auto stalled_timeout = 20s;
/// Longer than the wait for a new worker, and shorter than that for the next try of a pool.
constexpr auto killed_load_counts_for = 30s;

}  // namespace

DeviceController::DeviceController(DeviceInfo info, std::size_t number, NonceAllocator& nonces,
                                   ShareLedger& ledger, ProgressDisplay& display, Host host)
    : info_(std::move(info)),
      id_(info_.id()),
      number_(number),
      nonces_(nonces),
      ledger_(ledger),
      display_(display),
      host_(std::move(host)),
      plan_(info_, host_.datasets),
      health_(id_),
      meters_(info_),
      heat_(id_, /*may_have_sensor=*/!info_.pci_address.empty()),
      hooks_(host_.tell) {}

bool DeviceController::send(const Order& order, const os::Handle& file) {
  try {
    return worker_->channel().try_send(order, file);
  } catch (const ChannelError&) {
    return false;  // `read` will learn why.
  }
}

void DeviceController::take(const std::optional<DatasetPlan::Step>& step) {
  if (!step) return;
  if (step->cache ? send(step->order, step->cache->file()) : send(step->order))
    plan_.on_sent(*step);
}

void DeviceController::follow_job() {
  if (!is_running()) return;
  auto step = plan_.follow(is_held() ? nullptr : job(), nonces_.search_for(number_), now_);
  const bool is_build = step && plan_.is_build(*step);
  if (!is_build && !plan_.state().loading && hooks_.is_for_switch()) hooks_.close();
  const bool is_search = step && std::holds_alternative<Search>(step->order);
  const bool must_wait =
      is_build ? !hooks_.admit(step->dataset, false) : is_search && hooks_.holds_search();
  take(must_wait ? plan_.idle_step() : step);
}

void DeviceController::read(Clock::time_point now) {
  now_ = now;
  try {
    for (int i = 0; i < messages_per_turn && is_running(); ++i) {
      const auto message = worker_->channel().try_receive();
      if (!message) break;
      Report report;
      message->read_into(report);
      // These two may come from other threads, and so prove nothing of the search.
      if (!std::holds_alternative<SensorReading>(report) &&
          !std::holds_alternative<Warning>(report)) {
        health_.on_message();
      }
      std::visit([this](const auto& each) { this->on(each); }, report);
    }
  } catch (const ChannelClosed&) {
    kill(std::nullopt, {});
  } catch (const ChannelError& error) {
    kill(Ending::fault, error.what());
  }
  follow_job();
}

void DeviceController::on(const Searched& report) {
  const DatasetPlan::State& worker = plan_.state();
  const Clock::duration time = report.until - report.from;
  const std::uint64_t batch_size =
      worker.loaded ? worker.loaded->report.tuning.batch_size : report.nonces.count;
  accounted_at_ = now_;
  last_report_time_ = time;
  health_.on_searched(report.nonces.count, time, Engine::max_in_flight * batch_size);
  const Findings findings = nonces_.check(number_, report);
  host_.searched(report, findings);
  meters_.on_searched(report, findings.job, std::max(worker.loaded_at, held_at_),
                      plan_.on_searched(report));
  for (const pool::Share& share : ledger_.record(number_, report, findings)) {
    meters_.on_share(now_);
    host_.verify(share, report.until);
  }
  if (job() && report.job == worker.ordered_job && !nonces_.search_for(number_)) {
    log::warning("{}: idle until the next job: the pool's nonce prefix leaves no more to search",
                 id_);
  }
  if (worker.preparing || !meters_.rate_watch().add(time, report.nonces.count)) return;
  if (meters_.rate_watch().fall()->calls_for_rebuild) {
    kill(Ending::blameless, meters_.warnings().front());
  } else {
    log::warning("{}: {}", id_, meters_.warnings().front());
  }
}

void DeviceController::on(const Heartbeat& /*report*/) {
  health_.on_heartbeat();
  plan_.on_heartbeat();
}

void DeviceController::on(const LoadProgress& report) {
  progress_ = {report.stage, report.fraction};
  display_.update(id_, report.stage, report.fraction);
}

void DeviceController::on(const Loaded& report) {
  display_.remove(id_);
  killed_load_ = {};
  if (plan_.on_loaded(report, now_)) return;
  // A partial dataset abandons some hashes early, so its nonce rate is no baseline.
  if (report.report.layout == Layout::partial) {
    meters_.rate_watch() = RateWatch(info_.is_gpu);
  } else {
    meters_.rate_watch().dataset_loaded(*plan_.state().loaded->id.algorithm, report.size_bytes);
  }
}

void DeviceController::on(const Refusal& report) {
  display_.remove(id_);
  plan_.on_refusal(report, now_);
}

void DeviceController::on(const LoadAbandoned& /*report*/) {
  display_.remove(id_);
  plan_.on_abandoned();
}

void DeviceController::on(const Prepared& report) {
  plan_.on_prepared(report);
}

void DeviceController::on(const Damage& report) {
  kill(Ending::wrong_answers,
       fmt::format("the dataset is damaged: item {} is wrong; is the memory overclocked?",
                   report.item));
}

void DeviceController::on(const RoomGained& /*report*/) {
  kill(Ending::blameless, "memory has been freed for more of its dataset");
  killed_->is_wanted = true;
}

void DeviceController::on(const SensorReading& report) {
  meters_.on_sensors(report, now_);
  heat_.note_reading(report);
}

void DeviceController::on(const Warning& report) {
  log::warning("{}: {}", id_, report.text);
}

void DeviceController::on(const Failure& report) {
  kill(report.is_shortage ? Ending::shortage : Ending::fault, report.reason);
}

void DeviceController::tick(Clock::time_point now) {
  // Time that the whole program spent suspended must not count towards a hang.
  const auto elapsed = std::min<Clock::duration>(now - std::exchange(last_tick_, now), 1s);
  now_ = now;
  if (is_stopped_) return;
  if (is_held()) held_at_ = now;
  if (state() != DeviceState::mining) accounted_at_ = now;
  if (is_running()) check_health(elapsed);
  if (is_reaping()) reap();
  if (!worker_ && health_.is_start_due(now)) start();
  if (is_running()) order_settings();
  follow_job();
  look_ahead();
  if (!plan_.state().loading) progress_.reset();
}

void DeviceController::look_ahead() {
  std::optional<DatasetPlan::Step> step;
  if (state() == DeviceState::mining && job()) {
    meters_.watch_growth(*job(), plan_.is_partial(), now_);
    step = plan_.look_ahead(*job(), now_);
  }
  if (step && plan_.is_build(*step)) {
    if (!hooks_.admit(step->dataset, /*is_in_background=*/true)) return;
  } else if (!is_running() || (!plan_.prepares_anew() && !hooks_.is_for_switch())) {
    hooks_.close();
  }
  take(step);
}

void DeviceController::start() {
  health_.on_start(invalid());
  follows_temperature_.reset();
  told_load_ = 100;
  try {
    worker_ = host_.start_worker();
  } catch (const std::exception& error) {
    health_.set_failure(error.what());
    ++failures_;
    failed_at_ = now_;
    health_.on_end(Ending::shortage, now_);  // The device was not even reached.
  }
}

void DeviceController::check_health(Clock::duration elapsed) {
  const std::size_t sharers = is_at_host_work() ? host_.workers_at_host_work() : 0;
  if (const auto fault = health_.check(elapsed, sharers, invalid())) {
    kill(fault->ending, fault->reason);
  } else if (health_.needs_audit(invalid()) && !plan_.state().loading && send(AuditDataset{})) {
    health_.on_audit_ordered(invalid());
  }
}

// Some drivers compile at a kernel's first launch, for which a preparation stops the search.
bool DeviceController::is_at_host_work() const {
  const DatasetPlan::State& worker = plan_.state();
  return is_running() && (!health_.is_open() || worker.loading || plan_.prepares_anew() ||
                          worker.compiling_for != 0);
}

bool DeviceController::is_at_first_load() const {
  return is_running() && plan_.state().loading && !plan_.state().last_loaded;
}

bool DeviceController::lacks_room() const {
  if (!job()) return false;
  const DatasetId id = DatasetId::of(*job());
  const bool is_killed_for_it = killed_load_.is_repeated && id.is_like(killed_load_.dataset) &&
                                now_ < killed_load_.at + killed_load_counts_for;
  return is_killed_for_it || (is_running() && id.is_like(plan_.state().refused));
}

std::optional<DatasetId> DeviceController::lacking() const {
  return plan_.is_partial() ? plan_.state().loaded->id : plan_.state().refused;
}

void DeviceController::order_settings() {
  if (plan_.state().loading) return;
  if (told_load_ != load_ && send(SetLoad{load_})) told_load_ = load_;
  const bool follows = heat_.has_limit();
  if (info_.pci_address.empty() || follows_temperature_ == follows) return;
  if (send(WatchSensors{info_.pci_address, follows})) follows_temperature_ = follows;
}

void DeviceController::kill(std::optional<Ending> ending, std::string reason) {
  health_.set_failure(std::move(reason));
  worker_->kill();
  killed_ = {now_, ending};
  meters_.on_worker_end();
  display_.remove(id_);
}

void DeviceController::reap() {
  const auto how = worker_->ending({});
  if (!how && now_ - killed_->at < dying_timeout) return;
  if (health_.failure().empty()) health_.set_failure("the worker " + how.value_or("is stuck"));
  const Ending ending = killed_->ending ? *killed_->ending : judge_ending();
  if (!killed_->is_wanted) {
    ++failures_;
    failed_at_ = now_;
  }
  worker_.reset();
  killed_.reset();
  plan_.reset(ending == Ending::fault);
  health_.on_end(ending, now_);
}

// The kernel kills a process when memory runs out, and a load takes the most.
Ending DeviceController::judge_ending() {
  const DatasetPlan::State& worker = plan_.state();
  if (!worker_->was_killed() || !health_.is_open() || plan_.prepares_anew()) return Ending::fault;
  if (!worker.loading) return worker.loaded ? Ending::blameless : Ending::fault;
  health_.set_failure(health_.failure() + " during a load; the host may be out of memory");
  killed_load_ = {worker.loading, now_, worker.loading->is_like(killed_load_.dataset)};
  return Ending::shortage;
}

void DeviceController::set_limits(const config::TemperatureLimits& temperature,
                                  bool may_hold_spare) {
  heat_.set_limits(temperature);
  plan_.set_may_hold_spare(may_hold_spare);
  follow_job();
}

void DeviceController::set_paused(const std::string& reason) {
  const std::string last = std::exchange(hold_reason_, reason);
  if (last == reason) return;
  if (reason.empty()) {
    log::notice("{}: resumed{}", id_, last == on_request ? " on request" : "");
  } else {
    log::notice("{}: paused {}", id_, reason);
  }
  follow_job();
}

void DeviceController::retry_now() {
  health_.retry_now();
  plan_.retry_now();
}

void DeviceController::replace_worker(Clock::time_point now) {
  read(now);  // It may have found a share.
  meters_.rate_watch() = RateWatch(info_.is_gpu);
  meters_.set_usual_rates({});
  if (!is_running()) return;
  kill(Ending::blameless, "its settings have changed");
  killed_->is_wanted = true;
}

void DeviceController::stop(Clock::time_point now) {
  read(now);
  is_stopped_ = true;
  if (is_running()) kill(Ending::blameless, "stopped");
}

void DeviceController::remove(Clock::time_point now) {
  stop(now);
  hooks_.close_now();
}

void DeviceController::wait_for_worker(std::chrono::milliseconds timeout) {
  if (worker_) worker_->ending(timeout);
}

DeviceState DeviceController::state() const {
  if (has_given_up()) return DeviceState::parked;
  if (!is_running()) return DeviceState::restarting;
  if (!health_.is_open()) return DeviceState::starting;
  if (plan_.state().loading) return DeviceState::loading;
  if (is_held()) return DeviceState::paused;
  if (plan_.state().refused) return DeviceState::parked;
  return plan_.state().ordered_job != 0 ? DeviceState::mining : DeviceState::idle;
}

std::string DeviceController::reason() const {
  if (!is_running()) return health_.failure().empty() ? "the worker has ended" : health_.failure();
  if (state() == DeviceState::paused) return heat_.is_hot() ? heat_.reason() : hold_reason_;
  if (state() == DeviceState::parked) return plan_.state().refusal;
  if (state() != DeviceState::idle) return {};
  if (!job()) return "there is no job";
  if (hooks_.holds_search()) return "it waits for events.command";
  return nonces_.search_for(number_) ? plan_.reason_to_wait(*job())
                                     : "the job's nonces are used up";
}

DeviceStats DeviceController::stats(Clock::time_point now, DeviceStats stats) const {
  const ShareLedger::Account account = ledger_.of_device(number_);
  stats.info = info_;
  stats.state = state();
  stats.reason = reason();
  stats.restarts = health_.restarts();
  stats.last_failure = health_.failure();
  stats.nonces = nonces_.search_for(number_).value_or(Search{}).nonces;
  stats.shares = account.counts;
  stats.tally = account.tally;
  stats.load = load_;
  stats.progress = stats.state == DeviceState::loading ? progress_ : std::nullopt;
  stats.is_hot = heat_.is_hot();
  stats.hold_reason = hold_reason_;
  stats.failures = failures_;
  stats.failed_at = failed_at_;
  // At a low load, the pause after a batch grows with the batch's duration.
  if (now - accounted_at_ > stalled_timeout + 2 * last_report_time_ * 100 / load_) {
    stats.stall = "it has not hashed for a while, though it has a job";
  }
  meters_.describe(stats, now);
  stats.active_at = std::max(held_at_, stats.hashes_counted_at.value_or(held_at_));
  for (std::string& warning : heat_.warnings()) stats.warnings.push_back(std::move(warning));
  if (!is_running()) return stats;
  stats.pid = worker_->pid();
  stats.dataset = plan_.state().loaded;
  stats.spare = plan_.state().spare;
  if (plan_.is_partial()) stats.warnings.push_back(stats.dataset->report.layout_reason);
  return stats;
}

}  // namespace dagmine
