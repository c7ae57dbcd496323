#include "kernels/gpu/end_forecast.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

namespace dagmine::gpu {
namespace {

using namespace std::chrono_literals;
using Clock = EndForecast::Clock;

struct Cost {
  double wakings_per_batch = 0;
  Clock::duration idle{};
  Clock::duration latest_waking{};  ///< After a batch's end.
};

/// Runs 1,000 batches on an imagined device that has two queued at a time.
Cost simulate(const std::function<Clock::duration(int)>& batch_time) {
  constexpr int batches = 1000;
  EndForecast forecast;
  Cost cost;
  Clock::time_point now;
  Clock::time_point oldest_end = now + batch_time(0);
  Clock::time_point next_end = oldest_end + batch_time(1);
  for (int i = 2; i < batches + 2; ++i) {
    now = std::max(now, forecast.next_look());
    int wakings = 1;
    for (; now < oldest_end; now += 300us) ++wakings;
    if (wakings > 1) {
      forecast.ended_between(now - 300us, now);
    } else if (now >= next_end) {
      forecast.overslept(now);
    } else {
      forecast.ended_before_the_look();
    }
    cost.wakings_per_batch += static_cast<double>(wakings) / batches;
    cost.idle += std::max(now, next_end) - next_end;
    cost.latest_waking = std::max(cost.latest_waking, now - oldest_end);
    oldest_end = next_end;
    next_end = std::max(now, next_end) + batch_time(i);
  }
  return cost;
}

TEST(EndForecast, SteadyBatchesCostLittleMoreThanOneWakingEach) {
  const Cost cost = simulate([](int) { return 4010us; });
  EXPECT_LT(cost.wakings_per_batch, 1.25);
  EXPECT_EQ(cost.idle, 0us);
}

TEST(EndForecast, TheEndOfALongBatchIsSeenSoonEnoughToTimeIt) {
  const Cost cost = simulate([](int) { return 18010us; });
  EXPECT_LT(cost.latest_waking, 1ms);
  EXPECT_LT(cost.wakings_per_batch, 4);
}

TEST(EndForecast, ASwingingClockCostsNoTimeAndOneSlowBatchLittle) {
  EXPECT_EQ(simulate([](int i) { return 4ms + 1us * std::lround(300 * std::sin(i / 48.0)); }).idle,
            0us);
  EXPECT_LT(simulate([](int i) { return i == 500 ? 900ms : 4ms; }).idle, 4ms);
}

TEST(EndForecast, CatchesUpWithBatchesThatBecomeMuchShorter) {
  EXPECT_LT(simulate([](int i) { return i < 500 ? 40ms : 4ms; }).idle, 120ms);
}

}  // namespace
}  // namespace dagmine::gpu
