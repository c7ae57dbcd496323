#pragma once

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

#include "base/clock.h"
#include "miner/worker/held_dataset.h"

namespace dagmine {

/// Loads a dataset on a thread of its own, while another is mined. A load ends by timing the
/// search, to size batches and choose a layout. That needs the device to itself, so the thread
/// waits there for `finish`.
class Preparation {
 public:
  Preparation(const OpenEngine& open, std::optional<HeldDataset> reused, LoadDataset request,
              LightCache cache);

  [[nodiscard]] const LoadDataset& request() const { return request_; }
  /// Whether the thread is waiting for `finish`, or has ended.
  [[nodiscard]] bool needs_device() const;
  /// Lets it run at full speed, and waits. `progress` is called only when the load has moved on.
  HeldDataset finish(const Progress& progress);

 private:
  void report(const std::stop_token& stop, std::string_view stage, double fraction);

  LoadDataset request_;
  std::stop_source hurry_;
  bool needs_rests_ = true;  ///< Only the thread uses it.
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::string stage_;
  double fraction_ = 0;
  Clock::time_point step_began_;
  bool has_news_ = false;
  bool is_built_ = false;
  bool has_ended_ = false;
  std::promise<HeldDataset> result_;
  std::jthread thread_;  ///< Destroying it abandons the load at its next step.
};

}  // namespace dagmine
