#include "miner/worker/preparation.h"

#include <utility>

namespace dagmine {
namespace {

/// A build that takes the whole device works for a quarter of the time, so that it starves neither
/// the search nor the host.
constexpr int rest_per_work = 3;

struct Stopped : std::exception {};

}  // namespace

Preparation::Preparation(const OpenEngine& open, std::optional<HeldDataset> reused,
                         LoadDataset request, LightCache cache)
    : request_(std::move(request)),
      thread_([this, open, reused = std::move(reused),
               cache = std::move(cache)](const std::stop_token& stop) mutable {
        try {
          result_.set_value(HeldDataset::beside_another(
              open, std::move(reused), request_, std::move(cache),
              [&](std::string_view stage, double fraction) { report(stop, stage, fraction); },
              [&](Engine& engine) {
                needs_rests_ = !engine.build_beside_search(algorithm_named(request_.algorithm),
                                                           hurry_.get_token());
              }));
        } catch (...) {
          result_.set_exception(std::current_exception());
        }
        const std::scoped_lock lock(mutex_);
        has_ended_ = true;
        changed_.notify_all();
      }) {}

void Preparation::report(const std::stop_token& stop, std::string_view stage, double fraction) {
  std::unique_lock lock(mutex_);
  const bool was_building = std::exchange(stage_, stage) == building_stage;
  fraction_ = fraction;
  has_news_ = true;
  changed_.notify_all();

  const auto is_hurried = [this] { return hurry_.stop_requested(); };
  if (stage == building_stage && fraction == 1) {
    is_built_ = true;
    changed_.wait(lock, stop, is_hurried);
  } else if (was_building && needs_rests_) {
    changed_.wait_for(lock, stop, rest_per_work * (Clock::now() - step_began_), is_hurried);
  }
  step_began_ = Clock::now();
  if (stop.stop_requested()) throw Stopped();
}

bool Preparation::needs_device() const {
  const std::scoped_lock lock(mutex_);
  return is_built_ || has_ended_;
}

HeldDataset Preparation::finish(const Progress& progress) {
  std::unique_lock lock(mutex_);
  hurry_.request_stop();
  changed_.notify_all();
  for (;;) {
    changed_.wait(lock, [this] { return has_news_ || has_ended_; });
    if (has_ended_) return result_.get_future().get();
    has_news_ = false;
    progress(stage_, fraction_);
  }
}

}  // namespace dagmine
