// The demo pool with no sockets: how strict it is, and how it paces a miner.
#include <deque>
#include <random>

#include "pool/demo/conversation.h"
#include "tests/pool/tiny_epoch.h"
#include "tests/pool/transcript.h"

namespace dagmine::pool::demo {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// A real session, logged in to a conversation.
class DemoPool : public testing::TestWithParam<Dialect> {
 protected:
  DemoPool() {
    miner.setup.pool.algorithm = &algorithm;
    exchange(miner.start());
  }

  Lines exchange(const Lines& requests) {
    Lines events;
    for (const std::string& line : requests) {
      const Lines more = line.starts_with('{') ? exchange(miner.feed(ask(line).text)) : Lines{line};
      events.insert(events.end(), more.begin(), more.end());
    }
    return events;
  }

  Output ask(const std::string& line) {
    Output output = pool->receive(line + "\n", miner.now);
    if (output.claims.empty()) return output;
    return pool->settle(output.claims.front(), output.claims.front().holds());
  }

  std::string request_for(const JobPtr& job, const Solution& solution) {
    return std::get<Send>(miner.session->submit({job, solution}, miner.now).front()).line;
  }

  void next_job() {
    miner.now += options.job_interval;
    miner.feed(pool->tick(miner.now).text);
  }

  [[nodiscard]] std::shared_ptr<const EpochData> epoch(std::uint32_t number) const {
    return std::make_shared<const EpochData>(tiny_epoch(number, algorithm));
  }

  Conversation newcomer() { return {algorithm, options, epoch(0), 1, miner.now}; }

  const Algorithm& algorithm = tiny(GetParam());
  Transcript miner{GetParam()};
  ServerOptions options{.hashes_per_share = 4};
  std::optional<Conversation> pool = newcomer();
};

TEST_P(DemoPool, AcceptsASolutionOnceAndCreditsItsWork) {
  const Solution solution = solve(*miner.job);
  const ServerCounts first = ask(request_for(miner.job, solution)).counts;
  EXPECT_EQ(first.accepted, 1U);
  EXPECT_NEAR(first.accepted_hashes, 4, 1e-6);
  const Output again = ask(request_for(miner.job, solution));
  EXPECT_THAT(again.text, HasSubstr("Duplicate share"));
  EXPECT_EQ(again.counts.rejected, 1U);
}

TEST_P(DemoPool, RejectsAHashAboveTheTargetAndAWrongMixHashWhereOneIsSent) {
  EXPECT_EQ(ask(request_for(miner.job, solve(*miner.job, false))).counts.rejected, 1U);
  Solution solution = solve(*miner.job);
  solution.proof = Hash256{};
  const bool is_sent = GetParam() == Dialect::eth_proxy || GetParam() == Dialect::kawpow ||
                       GetParam() == Dialect::classic_stratum || GetParam() == Dialect::zano;
  EXPECT_EQ(ask(request_for(miner.job, solution)).counts.rejected, is_sent ? 1U : 0U);
}

TEST_P(DemoPool, TheLastEightJobsStayValid) {
  const JobPtr oldest = miner.job;
  next_job();
  const JobPtr old = miner.job;
  for (int i = 0; i < 7; ++i) next_job();
  EXPECT_EQ(ask(request_for(old, solve(*old))).counts.accepted, 1U);
  const Output late = ask(request_for(oldest, solve(*oldest)));
  EXPECT_EQ(late.counts.stale, 1U);
  EXPECT_THAT(miner.feed(late.text), only("stale: "));
}

TEST_P(DemoPool, HangsUpOnANonceInUpperCaseOrOfTheWrongLength) {
  for (const char* digits : {"ABCDEF", "abcde", "0000abcdef"}) {
    std::string request = request_for(miner.job, {.nonce = 0xabcdef});
    const Output output = ask(request.replace(request.find("abcdef"), 6, digits));
    EXPECT_THAT(output.text, HasSubstr("Malformed PoW result"));
    EXPECT_TRUE(output.hang_up);
  }
}

TEST_P(DemoPool, HangsUpOnWhatARealPoolWould) {
  const std::pair<std::string, const char*> cases[] = {
      {request_for(miner.job, {}), "Not subscribed"},
      {R"({"id":1,"method":"mining.novel"})", "Method not found"},
      {"3", "Malformed request"},
      {std::string(1025, ' '), "Request too long"}};
  for (const auto& [line, reason] : cases) {
    const Output output = newcomer().receive(line + "\n", miner.now);
    EXPECT_THAT(output.text, HasSubstr(reason));
    EXPECT_TRUE(output.hang_up);
  }
  EXPECT_TRUE(newcomer().tick(miner.now + 30s).hang_up);
}

TEST_P(DemoPool, RefusesAnEmptyLogin) {
  miner.setup.pool.user = miner.setup.pool.worker = "";
  pool.emplace(newcomer());
  Lines events = exchange(miner.start());
  std::ranges::copy(miner.close(), std::back_inserter(events));
  EXPECT_THAT(events, only("ended: the login was refused: Invalid login"));
}

INSTANTIATE_TEST_SUITE_P(Dialects, DemoPool, testing::ValuesIn(pool_dialects), dialect_label);
INSTANTIATE_TEST_SUITE_P(MoreCoins, DemoPool,
                         testing::Values(Dialect::ergo, Dialect::karlsen, Dialect::conflux,
                                         Dialect::zano),
                         dialect_label);

class DemoPoolWithEpochs : public DemoPool {};

TEST_P(DemoPoolWithEpochs, EachShareIsVerifiedOnTheEpochOfItsJob) {
  const JobPtr before = miner.job;
  miner.feed(pool->set_epoch(epoch(3), miner.now).text);
  EXPECT_EQ(miner.job->epoch.number, 3U);
  if (GetParam() != Dialect::classic_stratum) {
    EXPECT_EQ(miner.job->height, 3 * algorithm.blocks_per_epoch);
  }
  EXPECT_EQ(ask(request_for(before, solve(*before))).counts.accepted, 1U);
  EXPECT_EQ(ask(request_for(miner.job, solve(*miner.job))).counts.accepted, 1U);
}

// The last is Iron Fish's, whose dataset never changes.
INSTANTIATE_TEST_SUITE_P(Dialects, DemoPoolWithEpochs,
                         testing::ValuesIn(pool_dialects.begin(), pool_dialects.end() - 1),
                         dialect_label);

TEST(DemoChain, RisesOnceMinedThroughPeriodsAndIntoTheNextEpochAndNoFurther) {
  const Algorithm& algorithm = tiny(Dialect::kawpow);
  const std::uint32_t length = algorithm.blocks_per_epoch;
  const ServerOptions options{.hashes_per_share = 1,
                              .first_height = length - 4,
                              .blocks_per_job = 3,
                              .next_epoch = tiny_epoch(1, algorithm)};
  Ledger ledger(algorithm, options, std::make_shared<EpochData>(tiny_epoch(0, algorithm)), 1, {});
  const auto next = [&] {
    ledger.advance_height({});
    return ledger.issue_job();
  };
  const auto mine = [&] {
    return ledger.settle(std::get<Claim>(ledger.take({.job = ledger.newest_job().number}, {})),
                         true);
  };
  EXPECT_EQ(next().height, length - 4);
  EXPECT_EQ(mine().heights, 1U);
  EXPECT_EQ(next().height, length - 1);
  EXPECT_EQ(next().epoch->epoch.number, 1U);
  EXPECT_EQ(next().height, length + 2);
  EXPECT_EQ(mine().highest_height, length + 2);
  for (std::uint32_t i = 0; i < length; ++i) ledger.advance_height({});
  EXPECT_NEAR(static_cast<double>(next().height), 2.0 * length - 2, 1);
}

/// A miner in simulated time. It learns of a new difficulty after 10 ms, and takes 4 ms to check
/// each share before it sends it.
class Rig {
 public:
  explicit Rig(std::uint32_t seed) : random_(seed) {}

  /// The shares found in that time.
  int mine(double hashrate, std::chrono::milliseconds time) {
    int found = 0;
    for (const auto end = now_ + time; now_ < end; now_ += step) {
      if (now_ >= changed_ + 10ms) mined_ = vardiff.hashes_per_share();
      const double mean = hashrate * std::chrono::duration<double>(step).count() / mined_;
      const int shares = mean > 0 ? std::poisson_distribution(mean)(random_) : 0;
      found += shares;
      unsent_.insert(unsent_.end(), shares, mined_);
      const double before = vardiff.hashes_per_share();
      if (!unsent_.empty()) {
        vardiff.on_share(unsent_.front(), now_);
        unsent_.pop_front();
      }
      if (now_.time_since_epoch() % 252ms == 0ms) vardiff.on_tick(now_);
      if (vardiff.hashes_per_share() != before) changed_ = now_;
    }
    return found;
  }

  void change_epoch() { vardiff.pause(now_); }

  Vardiff vardiff{4, {}};

 private:
  static constexpr auto step = 4ms;

  std::mt19937 random_;
  Clock::time_point now_;
  Clock::time_point changed_;
  double mined_ = Vardiff::first_hashes_per_share;
  std::deque<double> unsent_;
};

TEST(Vardiff, GivesAnyMinerAboutFourSharesASecondAfterALongBuild) {
  for (const double hashrate : {1e5, 2e6, 3e7, 5e8, 4e9}) {
    for (std::uint32_t seed = 0; seed < 10; ++seed) {
      SCOPED_TRACE(testing::Message() << hashrate << " H/s, seed " << seed);
      Rig rig(seed);
      rig.mine(0, 40s);
      EXPECT_EQ(rig.vardiff.hashes_per_share(), Vardiff::first_hashes_per_share);
      const int first = rig.mine(hashrate, 2s);
      if (hashrate <= 5e8) {
        EXPECT_LT(first, 160);
      }
      EXPECT_GT(rig.mine(hashrate, 18s), 20);
      EXPECT_NEAR(rig.mine(hashrate, 40s), 4 * 40, 75);
    }
  }
}

TEST(Vardiff, AGpuOfKnownSpeedIsNotFloodedEvenAfterALongBuild) {
  for (const auto build : {2s, 45s}) {
    Rig rig(1);
    rig.vardiff = Vardiff(4, {}, 3e8 / 4);
    rig.mine(0, build);
    EXPECT_LT(rig.mine(3.7e8, 1s), 32) << build.count();
    EXPECT_GT(rig.mine(3.7e8, 10s), 20) << build.count();
  }
}

TEST(Vardiff, HoldsStillForANewEpochAndFallsOnlyOnceForAnUnexplainedSilence) {
  Rig rig(1);
  rig.mine(5e8, 20s);
  const double settled = rig.vardiff.hashes_per_share();
  rig.change_epoch();
  rig.mine(0, 20s);
  EXPECT_EQ(rig.vardiff.hashes_per_share(), settled);
  rig.mine(5e8, 10s);
  rig.mine(0, 25s);
  EXPECT_GT(rig.vardiff.hashes_per_share(), settled / 50);
}

TEST(Vardiff, FindsAMinerThatHasBecomeFarSlower) {
  Rig rig(1);
  rig.mine(4e9, 20s);
  rig.mine(1e5, 60s);
  EXPECT_GT(rig.mine(1e5, 30s), 70);
}

}  // namespace
}  // namespace dagmine::pool::demo
