// What one device's worker should load and search. It returns orders, and sends none.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "miner/daemon/light_caches.h"
#include "miner/stats/snapshot.h"
#include "miner/worker/mining_messages.h"

namespace dagmine {

class DatasetPlan {
 public:
  /// Another program may free the memory that a dataset lacked.
  static constexpr std::chrono::seconds retry_refused{60};
  /// If jobs have no height, the next dataset replaces the previous as the spare after this long.
  static constexpr std::chrono::hours keep_last{1};

  struct Host {
    /// Null until it is ready.
    std::function<LightCachePtr(const DatasetId&)> light_cache;
    /// Asks for one that no job needs yet.
    std::function<void(const DatasetId&)> want_next;
    /// As in `RecentDatasets`.
    std::function<std::optional<Clock::duration>(const DatasetId&)> expected_absence;
    /// False while enough other workers are loading their first dataset.
    std::function<bool()> admits_first_load = [] { return true; };
  };

  /// If the channel is full, the order is dropped and worked out again later, so none queue up.
  struct Step {
    Order order;
    DatasetId dataset;  ///< These two are for an order that names a dataset.
    LightCachePtr cache;
  };

  /// What the worker holds and does, as far as its orders and reports tell.
  struct State {
    std::optional<DatasetId> loading;
    bool is_abandoning = false;
    std::optional<LoadedDataset> loaded;
    std::optional<DatasetId> last_loaded;  ///< It outlasts `loaded`.
    Clock::time_point loaded_at;
    std::optional<DatasetId> preparing;
    bool reuses_spare = false;  ///< The newest preparation only rebuilds the spare table.
    std::optional<DatasetId> spare;
    std::optional<DatasetId> refused;  ///< Until a job needs another, or it is time to try again.
    std::string refusal;
    Clock::time_point refused_at;
    bool is_changing = false;  ///< A job for another dataset has interrupted the search.

    std::uint64_t ordered_job = 0;    ///< 0 is none.
    std::uint64_t ordered_end = 0;    ///< Of the nonces. It changes when they wrap round.
    std::uint64_t period = 0;         ///< Of the last order.
    std::uint64_t compiling_for = 0;  ///< A job of a new period, until it is reported on.
  };

  DatasetPlan(DeviceInfo info, Host host) : info_(std::move(info)), host_(std::move(host)) {}

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] bool is_partial() const {
    return state_.loaded && state_.loaded->report.layout == Layout::partial;
  }
  /// Whether a preparation that allocates and compiles is under way. A rebuild of the spare table
  /// does neither, and is a part of mining, as it runs after every block.
  [[nodiscard]] bool prepares_anew() const { return state_.preparing && !state_.reuses_spare; }
  void set_may_hold_spare(bool may) { may_hold_spare_ = may; }
  void retry_now() { state_.refused.reset(); }
  /// The worker has ended, and with it all that it held.
  void reset(bool was_its_fault);

  /// `job` is null if the device should idle. `search` is its part of that job.
  std::optional<Step> follow(const pool::JobPtr& job, const std::optional<Search>& search,
                             Clock::time_point now);
  /// While it mines this job: an order to prepare the next dataset, if that is due.
  std::optional<Step> look_ahead(const pool::Job& job, Clock::time_point now);
  void on_sent(const Step& step);

  /// The first three throw ChannelError if no load is under way.
  /// True if it is only another block's table, in memory that was already placed.
  bool on_loaded(const Loaded& loaded, Clock::time_point now);
  void on_refusal(const Refusal& refusal, Clock::time_point now);
  void on_abandoned();
  void on_heartbeat();
  void on_prepared(const Prepared& prepared);
  /// True for the first report after a change of dataset.
  bool on_searched(const Searched& report);

  /// Whether this order makes the device build a dataset or take another coin's. The next block's
  /// table does not count.
  [[nodiscard]] bool is_build(const Step& step) const;
  [[nodiscard]] std::optional<Step> idle_step() const { return search_step(std::nullopt); }

  /// Why it idles although there is a job with nonces left.
  [[nodiscard]] std::string reason_to_wait(const pool::Job& job) const;

 private:
  [[nodiscard]] std::optional<Step> search_step(const std::optional<Search>& search) const;
  std::optional<Step> load_step(const pool::Job& job, Clock::time_point now);
  [[nodiscard]] bool waits_for_turn() const;
  bool is_worth_finishing(const DatasetId& wanted, Clock::time_point now);
  bool is_worth_keeping(const DatasetId& wanted, Clock::time_point now);
  void warn_of_alternation(const DatasetId& kept, const DatasetId& wanted, Clock::time_point now);
  void refuse(const DatasetId& id, const std::string& reason, Clock::time_point now);
  DatasetId end_load();

  DeviceInfo info_;
  Host host_;
  bool may_hold_spare_ = true;
  State state_;
  /// It did not fit, or a worker ended over it. It is not tried in the background again.
  std::optional<DatasetId> unprepared_;
  Clock::time_point next_alternation_warning_;
};

}  // namespace dagmine
