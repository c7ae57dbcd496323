#include "miner/daemon/dataset_plan.h"

#include "base/log/log.h"
#include "kernels/engine/room.h"
#include "miner/daemon/next_epoch.h"

namespace dagmine {
namespace {

using namespace std::chrono_literals;

void log_built(const std::string& device, const LoadedDataset& dataset) {
  const LoadReport& report = dataset.report;
  if (dataset.id.algorithm->has_graphs()) {
    return log::notice("{}: ready for {}: {}", device, dataset.id.text(), report.layout_reason);
  }
  log::notice("{}: dataset of {} ({}) ready, built in {:.3f} s", device, dataset.id.text(),
              format_size(dataset.size_bytes), report.build_time.count());
  log::info("{}: layout {}, {} segment{}: {}", device, to_string(report.layout),
            report.segment_bytes.size(), report.segment_bytes.size() == 1 ? "" : "s",
            report.layout_reason);
  if (report.layout == Layout::partial) {
    log::warning("{}: the DAG does not fit whole: {}", device, report.layout_reason);
  }
  const Tuning& tuning = report.tuning;
  std::string shape;  // A CPU has no work-groups.
  if (tuning.group_size != 0) {
    shape = ", group size " + std::to_string(tuning.group_size) + ", hashes in flight " +
            std::to_string(tuning.hashes_in_flight);
  }
  log::info("{}: code path {}{}, batch size {}", device, report.code_path, shape,
            tuning.batch_size);
}

/// A higher block's table is loaded at once, even if the jobs have been alternating.
bool is_later_table(const DatasetId& id, const DatasetId& other) {
  return id.algorithm->table && id.algorithm == other.algorithm &&
         id.epoch.seed_index > other.epoch.seed_index;
}

}  // namespace

void DatasetPlan::reset(bool was_its_fault) {
  if (prepares_anew() && was_its_fault) unprepared_ = state_.preparing;
  state_ = {};
}

std::optional<DatasetPlan::Step> DatasetPlan::follow(const pool::JobPtr& job,
                                                     const std::optional<Search>& search,
                                                     Clock::time_point now) {
  const auto wanted = job ? std::optional(DatasetId::of(*job)) : std::nullopt;
  const bool has_dataset = state_.loaded && state_.loaded->id == wanted;
  if (has_dataset) state_.refusal.clear();
  if (has_dataset || now >= state_.refused_at + retry_refused) state_.refused.reset();
  if (has_dataset) return search_step(search);

  state_.is_changing = job && (state_.is_changing || state_.ordered_job != 0);
  if (state_.loading) {
    const bool is_unwanted = wanted && wanted != state_.loading && !state_.is_abandoning;
    if (is_unwanted && !is_worth_finishing(*wanted, now)) return Step{AbandonLoad{}};
    return std::nullopt;
  }
  if (wanted && !wanted->is_like(state_.refused) && !is_worth_keeping(*wanted, now)) {
    if (auto step = load_step(*job, now)) return step;
  }
  return search_step(std::nullopt);
}

std::optional<DatasetPlan::Step> DatasetPlan::search_step(
    const std::optional<Search>& search) const {
  if (!search) return state_.ordered_job != 0 ? std::optional(Step{Idle{}}) : std::nullopt;
  const bool is_new = search->job != state_.ordered_job ||
                      search->nonces.first + search->nonces.count != state_.ordered_end;
  return is_new ? std::optional(Step{*search}) : std::nullopt;
}

std::optional<DatasetPlan::Step> DatasetPlan::load_step(const pool::Job& job,
                                                        Clock::time_point now) {
  const DatasetId id = DatasetId::of(job);
  // This needs no light cache, and leaves the worker the dataset that it has.
  if (!could_hold(info_.total_memory_bytes, id)) {
    if (const auto lack = lack_of_room(id.spec(), 0, info_.total_memory_bytes)) {
      refuse(id, *lack, now);
      return std::nullopt;
    }
  }
  const LightCachePtr cache = host_.light_cache(id);
  if (!cache || waits_for_turn()) return std::nullopt;
  const bool keeps_last = may_hold_spare_ && !is_partial() && state_.last_loaded &&
                          has_room_for_both(info_, *state_.last_loaded, id);
  const LoadDataset dataset{std::string(id.algorithm->name), cache->spec(), job.work.height};
  return Step{SwitchDataset{dataset, keeps_last}, id, cache};
}

bool DatasetPlan::is_build(const Step& step) const {
  if (!step.cache) return false;
  const DatasetId& id = step.dataset;
  if (!state_.last_loaded || state_.last_loaded->algorithm != id.algorithm) return true;
  return id.algorithm->table ? !id.is_like(state_.last_loaded) : state_.spare != id;
}

bool DatasetPlan::waits_for_turn() const {
  return !state_.last_loaded && !host_.admits_first_load();
}

bool DatasetPlan::is_worth_finishing(const DatasetId& wanted, Clock::time_point now) {
  if (!could_hold(info_.total_memory_bytes, wanted)) return true;
  // Once a table has its buffers, kernels and tuning, the next one is only a rebuild.
  if (wanted.is_like(state_.loading) && !wanted.is_like(state_.last_loaded)) return true;
  if (is_later_table(wanted, *state_.loading) || !host_.expected_absence(*state_.loading))
    return false;
  warn_of_alternation(*state_.loading, wanted, now);
  return true;
}

// With room for only one dataset, keep it if its jobs should return within two build times.
bool DatasetPlan::is_worth_keeping(const DatasetId& wanted, Clock::time_point now) {
  if (!state_.loaded || state_.spare == wanted || is_later_table(wanted, state_.loaded->id))
    return false;
  const LoadedDataset& loaded = *state_.loaded;
  const auto absence = host_.expected_absence(loaded.id);
  if (!absence || *absence > 2 * loaded.report.build_time ||
      (may_hold_spare_ && has_room_for_both(info_, loaded.id, wanted))) {
    return false;
  }
  warn_of_alternation(loaded.id, wanted, now);
  return true;
}

void DatasetPlan::warn_of_alternation(const DatasetId& kept, const DatasetId& wanted,
                                      Clock::time_point now) {
  if (now < next_alternation_warning_) return;
  next_alternation_warning_ = now + 10min;
  log::warning(
      "{}: the jobs alternate between {} and {} faster than a dataset builds; the first is mined "
      "first",
      info_.id(), kept.text(), wanted.text());
}

void DatasetPlan::refuse(const DatasetId& id, const std::string& reason, Clock::time_point now) {
  if (state_.refusal.empty()) {
    log::error("{}: parked while {} does not fit: {}", info_.id(), id.text(), reason);
  }
  state_.refused = id;
  state_.refused_at = now;
  state_.refusal = reason;
  state_.is_changing = false;
}

std::optional<DatasetPlan::Step> DatasetPlan::look_ahead(const pool::Job& job,
                                                         Clock::time_point now) {
  const Clock::duration mined_for = now - state_.loaded_at;
  const auto next = upcoming_dataset(job, mined_for);
  if (!next) return std::nullopt;
  host_.want_next(*next);
  // With no height the next dataset is a guess. That is cheap on a GPU, but takes a CPU minutes.
  const bool is_due =
      trusted_height(job) || (info_.is_gpu && (!state_.spare || mined_for >= keep_last));
  if (!is_due || !may_hold_spare_ || is_partial() || state_.preparing || next == state_.spare ||
      next->is_like(unprepared_) || !has_room_for_both(info_, state_.loaded->id, *next)) {
    return std::nullopt;
  }
  const LightCachePtr cache = host_.light_cache(*next);
  if (!cache) return std::nullopt;
  const LoadDataset dataset{std::string(job.algorithm->name), cache->spec(),
                            first_height_of(*job.algorithm, next->epoch)};
  return Step{PrepareDataset{dataset}, *next, cache};
}

void DatasetPlan::on_sent(const Step& step) {
  if (const auto* search = std::get_if<Search>(&step.order)) {
    state_.ordered_job = search->job;
    state_.ordered_end = search->nonces.first + search->nonces.count;
    const std::uint64_t period = state_.loaded->id.algorithm->period_at(search->work.height);
    if (std::exchange(state_.period, period) != period) state_.compiling_for = search->job;
  } else if (const auto* load = std::get_if<SwitchDataset>(&step.order)) {
    state_.loading = step.dataset;
    state_.loaded.reset();
    state_.preparing.reset();
    state_.refused.reset();
    state_.ordered_job = state_.compiling_for = 0;
    state_.period = step.dataset.algorithm->period_at(load->dataset.height);
  } else if (std::holds_alternative<PrepareDataset>(step.order)) {
    state_.preparing = step.dataset;
    state_.reuses_spare = step.dataset.algorithm->table && step.dataset.is_like(state_.spare);
    state_.spare.reset();
    if (!step.dataset.algorithm->table) {
      log::info("{}: preparing the dataset of {}", info_.id(), step.dataset.text());
    }
  } else if (std::holds_alternative<AbandonLoad>(step.order)) {
    state_.is_abandoning = true;
  } else {
    state_.ordered_job = 0;
  }
}

DatasetId DatasetPlan::end_load() {
  if (!state_.loading) throw ChannelError("a message came out of turn");
  state_.is_abandoning = false;
  return *std::exchange(state_.loading, std::nullopt);
}

bool DatasetPlan::on_loaded(const Loaded& loaded, Clock::time_point now) {
  const DatasetId id = end_load();
  const bool is_next_table = id.algorithm->table && id.is_like(state_.last_loaded);
  if (state_.last_loaded != id) state_.spare = state_.last_loaded;
  if (!loaded.has_spare) state_.spare.reset();
  state_.last_loaded = id;
  state_.loaded = {id, loaded.size_bytes, loaded.report};
  state_.loaded_at = now;
  state_.refusal.clear();
  if (is_next_table) {
    log::info("{}: table of {} {}", info_.id(), id.text(),
              loaded.was_ready
                  ? "was ready"
                  : fmt::format("built in {:.3f} s", loaded.report.build_time.count()));
  } else if (loaded.was_ready) {
    log::notice("{}: dataset of {} was ready", info_.id(), id.text());
  } else {
    log_built(info_.id(), *state_.loaded);
  }
  return is_next_table;
}

void DatasetPlan::on_refusal(const Refusal& refusal, Clock::time_point now) {
  refuse(end_load(), refusal.reason, now);
  state_.spare.reset();
}

void DatasetPlan::on_abandoned() {
  end_load();
  state_.spare.reset();
}

// A worker that idles compiles nothing, even if it never reported on its last job.
void DatasetPlan::on_heartbeat() {
  if (state_.ordered_job == 0) state_.compiling_for = 0;
}

void DatasetPlan::on_prepared(const Prepared& prepared) {
  const auto id = std::exchange(state_.preparing, std::nullopt);
  if (!id) return;  // A load that was ordered since then has cancelled it.
  if (prepared.refusal.empty()) {
    state_.spare = id;
    if (!id->algorithm->table) log::notice("{}: {} is prepared", info_.id(), id->text());
  } else {
    unprepared_ = id;
    log::notice("{}: no room to prepare {}: {}", info_.id(), id->text(), prepared.refusal);
  }
}

bool DatasetPlan::on_searched(const Searched& report) {
  if (report.job >= state_.compiling_for) state_.compiling_for = 0;
  return report.job == state_.ordered_job && std::exchange(state_.is_changing, false);
}

std::string DatasetPlan::reason_to_wait(const pool::Job& job) const {
  const auto& loaded = state_.loaded;
  if (loaded && loaded->id != DatasetId::of(job) && host_.expected_absence(loaded->id)) {
    return "it waits for the jobs to return to " + loaded->id.text();
  }
  return waits_for_turn() ? "it waits while other devices build their datasets"
                          : "the light cache is not ready";
}

}  // namespace dagmine
