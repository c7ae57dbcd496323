// Which dialect and which pool are tried next, with no socket and no clock.
#include <gmock/gmock.h>

#include "pool/client/detection.h"
#include "pool/client/failover.h"

namespace dagmine::pool {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

/// The dialects of one try at a pool that answers each as `answer` says.
std::vector<Dialect> one_try(Detection& detection,
                             const std::function<Recognition(Dialect)>& answer) {
  std::vector<Dialect> tried;
  for (auto left = detection.candidates(); !left.empty(); left = detection.candidates(tried)) {
    const Recognition recognition = answer(tried.emplace_back(left.front()));
    detection.record(tried.back(), recognition);
    if (recognition == Recognition::understood) break;
  }
  return tried;
}

auto speaking(Dialect theirs) {
  return [theirs](Dialect ours) {
    return ours == theirs ? Recognition::understood : Recognition::refused;
  };
}

Recognition silent(Dialect /*ours*/) {
  return Recognition::unknown;
}

TEST(Detection, KeepsAKnownDialectAndGuessesAgainOnlyAtEveryFourthSilence) {
  using enum Dialect;
  Detection detection(std::nullopt);
  EXPECT_THAT(one_try(detection, speaking(eth_proxy)), ElementsAre(ethereum_stratum, eth_proxy));
  for (int i = 0; i < 3; ++i) EXPECT_THAT(one_try(detection, silent), ElementsAre(eth_proxy));
  EXPECT_THAT(one_try(detection, silent), ElementsAre(eth_proxy, ethereum_stratum_2));
  EXPECT_EQ(detection.known(), eth_proxy);
}

TEST(Detection, StartsOverWhenThePoolRefusesTheKnownDialect) {
  using enum Dialect;
  Detection detection(std::nullopt);
  one_try(detection, speaking(eth_proxy));
  EXPECT_EQ(one_try(detection, speaking(ethereum_stratum)).back(), ethereum_stratum);
  EXPECT_EQ(detection.known(), ethereum_stratum);
}

TEST(Detection, APoolThatRefusesAllGetsOneGreetingATryAndEachInTurn) {
  using enum Dialect;
  Detection detection(std::nullopt);
  EXPECT_THAT(one_try(detection, speaking(kawpow)),
              ElementsAre(ethereum_stratum, eth_proxy, ethereum_stratum_2, classic_stratum));
  for (const Dialect next : detected_dialects) {
    EXPECT_THAT(one_try(detection, speaking(kawpow)), ElementsAre(next));
  }
}

TEST(Detection, APoolThatHangsUpOnItsOwnDialectGetsAWrongOneOnlyAtEveryFourthTry) {
  using enum Dialect;
  const auto answer = [](Dialect ours) {
    return ours == eth_proxy ? Recognition::unknown : Recognition::refused;
  };
  Detection detection(std::nullopt);
  EXPECT_THAT(one_try(detection, answer),
              ElementsAre(ethereum_stratum, eth_proxy, ethereum_stratum_2));
  for (const int silent_tries : {2, 3}) {
    for (int i = 0; i < silent_tries; ++i)
      EXPECT_THAT(one_try(detection, answer), ElementsAre(eth_proxy));
    EXPECT_THAT(one_try(detection, answer), ElementsAre(eth_proxy, testing::Ne(eth_proxy)));
  }
}

TEST(Detection, NeverLeavesAForcedDialect) {
  Detection forced(Dialect::ethereum_stratum);
  for (int i = 0; i < 5; ++i) {
    EXPECT_THAT(one_try(forced, speaking(Dialect::eth_proxy)),
                ElementsAre(Dialect::ethereum_stratum));
  }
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
