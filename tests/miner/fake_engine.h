#pragma once

#include <gtest/gtest.h>

#include <atomic>
#include <deque>
#include <optional>

#include "kernels/algo/family.h"
#include "kernels/engine/engine.h"

namespace dagmine::test {

/// Batches hold 10 nonces, and multiples of 25 win.
class FakeEngine : public Engine {
 public:
  /// What all the engines of one device share.
  struct Script {
    std::function<void()> on_load = [] {};
    std::function<void(std::size_t number)> on_collect = [](std::size_t) {};
    /// May cut the batch short or give up hashes, before its winners are picked.
    std::function<void(BatchResult&)> on_result = [](BatchResult&) {};
    std::uint32_t long_batch_size = 0;
    bool is_compiling = false;
    bool can_build_beside_search = false;
    std::function<void(const Progress&, const std::stop_token& hurried)> on_build =
        [](const Progress&, const std::stop_token&) {};
    std::optional<std::uint32_t> bad_item;
    int room = 2;  ///< For this many datasets.

    std::atomic<int> opened = 0;
    std::atomic<int> held = 0;
    std::atomic<int> builds = 0;
    std::atomic<int> timings = 0;                          ///< Loads that went on past their build.
    std::vector<std::pair<int, std::uint64_t>> submitted;  ///< Header and first nonce.
    std::vector<std::size_t> depths;                       ///< Batches in flight at each collect.
    std::vector<Batch> batches;                            ///< As they were submitted.
    std::atomic<bool> is_cancelled = false;                ///< Since the last submit.
  };

  explicit FakeEngine(Script& script) : script_(script) { ++script.opened; }
  FakeEngine(const FakeEngine&) = delete;
  FakeEngine& operator=(const FakeEngine&) = delete;
  ~FakeEngine() override { unload(); }

  LoadReport load(const Algorithm& algorithm, const LightDataset& light, std::uint64_t,
                  const Progress& progress) override {
    EXPECT_TRUE(in_flight_.empty());
    unload();
    script_.on_load();
    if (script_.held == script_.room) throw DoesNotFit("no room");
    ++script_.held;
    items_.resize(light.spec.items());
    progress("building", 0.5);
    script_.on_build(progress, hurried_);
    for (std::uint32_t i = 0; i < items_.size(); ++i) items_[i] = algorithm.family->item(light, i);
    ++script_.builds;
    progress("building", 1);
    ++script_.timings;
    return {.segment_bytes = {light.spec.dataset_bytes()},
            .tuning = {.batch_size = 10},
            .long_batch_size = script_.long_batch_size};
  }

  void submit(const Batch& batch) override {
    EXPECT_LT(in_flight_.size(), max_in_flight);
    in_flight_.push_back(batch);
    script_.submitted.emplace_back(batch.work.header.bytes[0], batch.nonces.first);
    script_.batches.push_back(batch);
    script_.is_cancelled = false;
  }

  void cancel() override {
    script_.is_cancelled = true;
    script_.is_cancelled.notify_all();
  }
  [[nodiscard]] bool is_compiling() const override { return script_.is_compiling; }
  bool build_beside_search(const Algorithm&, const std::stop_token& hurried) override {
    hurried_ = hurried;
    return script_.can_build_beside_search;
  }

  BatchResult collect() override {
    script_.depths.push_back(in_flight_.size());
    script_.on_collect(script_.depths.size());
    BatchResult result{in_flight_.front()};
    in_flight_.pop_front();
    script_.on_result(result);
    for (auto nonce = result.batch.nonces.first; result.batch.nonces.contains(nonce); ++nonce) {
      if (nonce % 25 == 0) result.solutions.push_back({nonce});
    }
    return result;
  }

  Row read_item(std::uint32_t index) override {
    return index == script_.bad_item ? Row{} : items_.at(index);
  }
  double measure_ceiling(Seconds) override { return 0; }

 private:
  void unload() {
    if (!items_.empty()) --script_.held;
    items_.clear();
  }

  Script& script_;
  std::stop_token hurried_;
  std::vector<Row> items_;
  std::deque<Batch> in_flight_;
};

}  // namespace dagmine::test
