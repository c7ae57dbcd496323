#include "miner/daemon/supervisor.h"

#include <algorithm>

#include "miner/console/log.h"

namespace dagmine {
namespace {

using namespace std::chrono_literals;

/// A busy worker must not keep the event loop from the pool.
constexpr int messages_per_turn = 32;
/// A new worker needs the old one's memory, but one that is stuck in a driver may never end.
constexpr auto patience_dying = 5s;

void log_loaded(const std::string& device, const LoadedDataset& dataset) {
  const LoadReport& report = dataset.report;
  log::info("{}: dataset of {} ({}) ready, built in {:.3f} s", device, dataset.id.text(),
            format_size(dataset.size_bytes), report.build_time.count());
  log::info("{}: layout {}, {} segment{}: {}", device, to_string(report.layout),
            report.segment_bytes.size(), report.segment_bytes.size() == 1 ? "" : "s",
            report.layout_reason);
  const Tuning& tuning = report.tuning;
  std::string shape;  // A CPU has no work-groups.
  if (tuning.group_size != 0) {
    shape = ", group size " + std::to_string(tuning.group_size) + ", hashes in flight " +
            std::to_string(tuning.hashes_in_flight);
  }
  log::info("{}: code path {}{}, batch size {}", device, report.code_path, shape,
            tuning.batch_size);
}

}  // namespace

Supervisor::Supervisor(DeviceInfo info, std::size_t number, Farm& farm, ProgressDisplay& display,
                       Host host)
    : info_(std::move(info)),
      id_(info_.id()),
      number_(number),
      farm_(farm),
      display_(display),
      host_(std::move(host)) {}

/// An order that finds no room is worked out afresh at the next report or tick, so none queue up.
template <typename T>
bool Supervisor::send(const T& message, int file) {
  try {
    return run_->worker->channel().try_send(message, file);
  } catch (const ChannelError&) {
    return false;  // `read` will learn why.
  }
}

void Supervisor::follow_farm() {
  if (!is_running()) return;
  Run& run = *run_;
  const pool::JobPtr& job = farm_.job();
  const auto wanted = job ? std::optional(DatasetId::of(*job)) : std::nullopt;
  if (run.loading) {
    if (wanted && wanted != run.loading && !run.abandoning) run.abandoning = send(AbandonLoad{});
    return;
  }

  const bool has_dataset = run.loaded && run.loaded->id == wanted;
  if (wanted && !has_dataset && wanted != run.refused) {
    const LightCachePtr cache = host_.light_cache(*wanted);
    const std::string algorithm(job->algorithm->name);
    if (cache && send(LoadDataset{algorithm, cache->spec(), job->work.height}, cache->fd())) {
      run.loading = wanted;
      run.loaded.reset();
      run.refused.reset();
      run.ordered_job = 0;
      return;
    }
  }
  order(has_dataset ? farm_.search_for(number_) : std::nullopt);
}

void Supervisor::order(const std::optional<Search>& search) {
  const std::uint64_t job = search ? search->job : 0;
  if (job != run_->ordered_job && (search ? send(*search) : send(Idle{}))) run_->ordered_job = job;
}

void Supervisor::read(Clock::time_point now) {
  try {
    for (int i = 0; i < messages_per_turn && is_running(); ++i) {
      const auto message = run_->worker->channel().try_receive();
      if (!message) break;
      hear(*message, now);
    }
  } catch (const ChannelError&) {
    kill({}, now);
  }
  follow_farm();
}

void Supervisor::hear(const Message& message, Clock::time_point now) {
  run_->silence = {};
  if (const auto report = message.as<Searched>()) {
    hear_searched(*report);
  } else if (message.as<Heartbeat>()) {
    if (!std::exchange(run_->opened, true)) log::info("{}: opened", id_);
  } else if (const auto progress = message.as<LoadProgress>()) {
    display_.update(id_, progress->stage, progress->fraction);
  } else if (const auto warning = message.as<Warning>()) {
    log::warning("{}: {}", id_, warning->text);
  } else if (const auto failure = message.as<Failure>()) {
    kill(failure->reason, now);
  } else {
    hear_load_ended(message, now);
  }
}

void Supervisor::hear_load_ended(const Message& message, Clock::time_point now) {
  Run& run = *run_;
  if (!run.loading) throw ChannelError("a message came out of turn");
  const DatasetId id = *std::exchange(run.loading, std::nullopt);
  run.abandoning = false;
  display_.remove(id_);
  if (const auto report = message.as<LoadReport>()) {
    run.loaded = {id, id.spec().dataset_bytes(), *report};
    run.loaded_at = now;
    log_loaded(id_, *run.loaded);
  } else if (const auto refusal = message.as<Refusal>()) {
    run.refused = id;
    run.refusal = refusal->reason;
    log::error("{}: parked until a job needs another dataset than {}: {}", id_, id.text(),
               run.refusal);
  } else {
    expect<LoadAbandoned>(message);
  }
}

void Supervisor::hear_searched(const Searched& report) {
  hashrate_.add(report.from, report.until, report.nonces.count);
  run_->hashed_for += report.until - report.from;
  if (!first_hash_) {
    first_hash_ = report.until;
    log::info("{}: first hash {:.3f} s after the start", id_,
              to_seconds(report.until - process_start));
  }
  if (std::exchange(run_->reported_job, report.job) != report.job) {
    // A job that came before its dataset measures the build, not the switch.
    const pool::JobPtr job = farm_.job_numbered(report.job);
    if (job && job->received >= run_->loaded_at) job_latency_.add(report.from - job->received);
  }
  for (const pool::Share& share : farm_.record(number_, report)) host_.verify(share);
  if (farm_.job() && report.job == run_->ordered_job && !farm_.search_for(number_)) {
    log::warning("{}: idle until the next job: the pool's nonce prefix leaves no more to search",
                 id_);
  }
}

void Supervisor::tick(Clock::time_point now) {
  // If the whole program was suspended, that is not the worker's silence.
  const auto elapsed = std::min<Clock::duration>(now - std::exchange(last_tick_, now), 1s);
  if (stopped_) return;
  if (is_running()) check_health(elapsed, now);
  if (run_ && run_->killed_at) bury(now);
  if (start_at_ && now >= *start_at_) start(now);
  follow_farm();
}

void Supervisor::start(Clock::time_point now) {
  start_at_.reset();
  if (!failure_.empty()) ++restarts_;
  try {
    run_ = Run{.worker = host_.start_worker(), .invalid_before = farm_.counts(number_).invalid};
  } catch (const std::runtime_error& error) {
    failure_ = error.what();
    plan_restart({}, now);
  }
}

void Supervisor::check_health(Clock::duration elapsed, Clock::time_point now) {
  Run& run = *run_;
  run.silence += elapsed;
  const auto patience =
      !run.opened ? patience_starting : (run.loading ? patience_loading : patience_mining);
  const std::uint64_t invalid = farm_.counts(number_).invalid - run.invalid_before;
  if (run.silence > patience) {
    kill("the worker is hung: it said nothing for " + std::to_string(patience.count()) + " s", now);
  } else if (invalid >= max_invalid) {
    kill("it gave " + std::to_string(invalid) + " wrong answers; is its memory overclocked?", now);
  }
}

void Supervisor::kill(std::string reason, Clock::time_point now) {
  failure_ = std::move(reason);
  run_->worker->kill();
  run_->killed_at = now;
  display_.remove(id_);
}

void Supervisor::bury(Clock::time_point now) {
  const auto ending = run_->worker->ending({});
  if (!ending && now - *run_->killed_at < patience_dying) return;
  if (failure_.empty()) failure_ = "the worker " + ending.value_or("is stuck");
  // Wrong answers are no proof of health, however long it took to give them.
  const bool sound = farm_.counts(number_).invalid - run_->invalid_before < max_invalid;
  const Clock::duration hashed_for = sound ? run_->hashed_for : Clock::duration{};
  run_.reset();
  plan_restart(hashed_for, now);
}

void Supervisor::plan_restart(Clock::duration hashed_for, Clock::time_point now) {
  if (const auto delay = policy_.after_failure(hashed_for)) {
    start_at_ = now + *delay;
    log::error("{}: {}; restarting in {:.0f} s", id_, failure_, to_seconds(*delay));
  } else {
    log::error("{}: {}; parked after {} failures in a row", id_, failure_,
               RestartPolicy::max_failures);
  }
}

void Supervisor::stop(Clock::time_point now) {
  read(now);
  stopped_ = true;
  if (is_running()) kill("stopped", now);
}

void Supervisor::wait_for_worker(std::chrono::milliseconds patience) {
  if (run_) run_->worker->ending(patience);
}

DeviceState Supervisor::state() const {
  if (has_given_up()) return DeviceState::parked;
  if (!is_running()) return DeviceState::restarting;
  if (!run_->opened) return DeviceState::starting;
  if (run_->loading) return DeviceState::loading;
  if (run_->refused) return DeviceState::parked;
  return run_->ordered_job != 0 ? DeviceState::mining : DeviceState::idle;
}

std::string Supervisor::reason() const {
  if (!is_running()) return failure_.empty() ? "the worker has ended" : failure_;
  if (run_->refused) return run_->refusal;
  if (state() != DeviceState::idle) return {};
  if (!farm_.job()) return "there is no job";
  return farm_.search_for(number_) ? "the light cache is not ready"
                                   : "the job's nonces are used up";
}

DeviceStats Supervisor::stats(Clock::time_point now) const {
  DeviceStats stats{.info = info_,
                    .state = state(),
                    .reason = reason(),
                    .restarts = restarts_,
                    .hashes = hashrate_.total(),
                    .hashes_counted_at = hashrate_.counted_at(),
                    .first_hash = first_hash_,
                    .job_latency = job_latency_.summary(),
                    .shares = farm_.counts(number_),
                    .tally = farm_.of_device(number_).tally};
  if (!is_running()) return stats;
  stats.pid = run_->worker->pid();
  stats.dataset = run_->loaded;
  if (stats.state == DeviceState::mining) {
    stats.hashrate = {hashrate_.rate(10s, now), hashrate_.rate(60s, now),
                      hashrate_.rate(15min, now)};
  }
  return stats;
}

}  // namespace dagmine
