// Which dialect and which pool are tried next, with no socket and no clock.
#include <gmock/gmock.h>

#include "pool/detection.h"
#include "pool/failover.h"

namespace dagmine::pool {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

TEST(Detection, KeepsTheDialectThatGaveAJobUntilItFailsThreeTimes) {
  Detection detection(std::nullopt);
  EXPECT_THAT(detection.candidates(),
              ElementsAre(Dialect::ethereum_stratum, Dialect::eth_proxy,
                          Dialect::ethereum_stratum_2, Dialect::classic_stratum));
  detection.record(Dialect::ethereum_stratum, false);
  detection.record(Dialect::eth_proxy, true);
  for (int i = 0; i < 3; ++i) {
    EXPECT_THAT(detection.candidates(), ElementsAre(Dialect::eth_proxy));
    detection.record(Dialect::eth_proxy, false);
  }
  EXPECT_THAT(detection.candidates(),
              ElementsAre(Dialect::eth_proxy, Dialect::ethereum_stratum_2, Dialect::classic_stratum,
                          Dialect::ethereum_stratum));
}

TEST(Detection, ALoginThatBringsNoJobPutsTheOtherDialectFirstUnlessOneIsForced) {
  Detection unforced(std::nullopt);
  unforced.record(Dialect::ethereum_stratum, false);
  EXPECT_EQ(unforced.candidates().front(), Dialect::eth_proxy);

  Detection forced(Dialect::ethereum_stratum);
  forced.record(Dialect::ethereum_stratum, false);
  EXPECT_THAT(forced.candidates(), ElementsAre(Dialect::ethereum_stratum));
}

const Clock::time_point t0{1h};

/// "pool:seconds" for each next try.
std::string tries_after(Failover& failover, Try last, int count = 1) {
  std::string tries;
  for (int i = 0; i < count; ++i) {
    const auto wait = failover.record(last, 0, t0);
    tries += std::to_string(failover.pool()) + ":" + std::to_string(wait / 1s) + " ";
  }
  return tries;
}

constexpr Try failed{TryResult::failed};
constexpr Try brief{TryResult::brief};
constexpr Try worked{TryResult::worked};

TEST(Failover, BacksOffFromOneSecondToAMinuteAndStartsOverAfterASuccess) {
  Failover failover(1, {});
  EXPECT_EQ(tries_after(failover, failed, 8), "0:1 0:2 0:4 0:8 0:16 0:32 0:60 0:60 ");
  tries_after(failover, failed, 1000);
  EXPECT_EQ(failover.record(failed, 1, t0), 30s);
  EXPECT_EQ(failover.record(worked, 0, t0), 1s);
}

TEST(Failover, MovesToTheNextPoolAtOnceAfterThreeTriesAndGoesRoundMoreSlowly) {
  Failover failover(2, {});
  EXPECT_EQ(tries_after(failover, failed, 9), "0:1 0:2 1:0 1:1 1:2 0:4 0:8 0:16 1:4 ");
}

TEST(Failover, LeavesAPoolThatKeepsHangingUpButNotOneThatWorks) {
  Failover failover(2, {});
  EXPECT_EQ(tries_after(failover, worked, 4), "0:1 0:1 0:1 0:1 ");
  EXPECT_EQ(tries_after(failover, brief, 2), "0:1 1:0 ");
}

TEST(Failover, APoolThatDiesIsLeftAfterTwoSecondsOfWaiting) {
  Failover failover(2, {});
  EXPECT_EQ(tries_after(failover, worked), "0:1 ");
  EXPECT_EQ(tries_after(failover, failed, 2), "0:1 1:0 ");
  EXPECT_EQ(failover.better_pool(0, t0), 0U);
}

TEST(Failover, APoolThatGivesJobsButNoPayIsLeftAtOnceAndLookedAtEverMoreRarely) {
  Failover failover(2, {});
  for (const auto shunned : {1min, 2min, 4min, 8min, 16min, 32min, 32min}) {
    EXPECT_EQ(tries_after(failover, {TryResult::brief, true}), "1:0 ");
    EXPECT_EQ(failover.better_pool(0, t0 + shunned - 1s), std::nullopt);
    EXPECT_EQ(failover.better_pool(0, t0 + shunned), 0U);
    failover.return_to(0);
  }
}

TEST(Failover, ABanIsWaitedOutElsewhere) {
  Failover failover(3, {});
  failover.ban(1, t0 + 5min);
  EXPECT_EQ(tries_after(failover, failed, 3), "0:1 0:2 2:0 ");
  EXPECT_EQ(failover.better_pool(1, t0), std::nullopt);
  EXPECT_EQ(failover.better_pool(1, t0 + 5min), 1U);

  Failover alone(1, {});
  alone.ban(0, t0 + 5min);
  EXPECT_EQ(tries_after(alone, failed), "0:300 ");
}

}  // namespace
}  // namespace dagmine::pool
