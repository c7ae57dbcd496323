#include "miner/daemon/supervisor.h"

#include <gmock/gmock.h>

#include "tests/miner/jobs.h"

namespace dagmine {
namespace {

using namespace std::chrono_literals;
using test::shared;
using test::tiny_job;
using testing::HasSubstr;

class FakeWorker : public MiningWorker {
 public:
  explicit FakeWorker(Channel channel) : channel_(std::move(channel)) {}

  [[nodiscard]] const Channel& channel() const override { return channel_; }
  [[nodiscard]] int pid() const override { return 4242; }
  void kill() override {}
  std::optional<std::string> ending(std::chrono::milliseconds) override { return "crashed"; }

 private:
  Channel channel_;
};

/// The test plays the worker, and moves the time.
class SupervisorTest : public testing::Test {
 protected:
  SupervisorTest() { supervisor.tick(now); }

  std::unique_ptr<MiningWorker> start_worker() {
    auto [near, far] = Channel::make_pair();
    worker = std::move(far);
    starts.push_back(now);
    return std::make_unique<FakeWorker>(std::move(near));
  }

  void pass(Clock::duration time) {
    for (const auto end = now + time; now < end;) supervisor.tick(now += 250ms);
  }

  template <typename T>
  void say(const T& message) {
    worker->send(message);
    supervisor.read(now);
  }

  template <typename T>
  T order() {
    return expect<T>(worker->try_receive().value());
  }

  void give(pool::Job job) {
    job.received = now;
    farm.set_job(shared(job));
    supervisor.follow_farm();
  }

  /// Takes a new worker up to its first search.
  Search bring_up() {
    say(Heartbeat{});
    order<LoadDataset>();
    now += 1ms;
    say(LoadReport{});
    return order<Search>();
  }

  void hash(const Search& search, Clock::duration time, std::uint64_t count) {
    now += time;
    say(Searched{search.job, {search.nonces.first, count}, now - time, now});
  }

  DeviceStats stats() { return supervisor.stats(now); }

  Clock::time_point now{1h};
  std::optional<Channel> worker;
  std::vector<Clock::time_point> starts;
  Farm farm{1, 1};
  ProgressDisplay display;
  Supervisor supervisor{
      {},
      0,
      farm,
      display,
      {.start_worker = [this] { return start_worker(); },
       .light_cache =
           [](const DatasetId& id) {
             return std::make_shared<const LightCache>(LightCache::obtain(id.spec(), {}));
           },
       .verify = [](const pool::Share&) {}}};
};

TEST_F(SupervisorTest, ANewWorkerGoesOnFromTheLastNonceReported) {
  give(tiny_job(1));
  const Search first = bring_up();
  hash(first, 1s, 5000);
  worker.reset();
  supervisor.read(now);
  EXPECT_EQ(stats().state, DeviceState::restarting);

  pass(250ms);
  EXPECT_EQ(bring_up().nonces.first, first.nonces.first + 5000);
  EXPECT_EQ(stats().restarts, 1);
  EXPECT_EQ(stats().hashes, 5000);
}

TEST_F(SupervisorTest, BacksOffAndThenParksWithTheReason) {
  for (int failure = 0; failure < 6; ++failure) {
    const std::size_t before = starts.size();
    say(Failure{"self-test failed"});
    for (int i = 0; i < 400 && starts.size() == before; ++i) pass(250ms);
  }
  std::vector<Clock::duration> gaps;
  for (std::size_t i = 1; i < starts.size(); ++i) gaps.push_back(starts[i] - starts[i - 1] - 250ms);
  EXPECT_THAT(gaps, testing::ElementsAre(0s, 1s, 2s, 4s, 8s));
  EXPECT_TRUE(supervisor.has_given_up());
  EXPECT_EQ(stats().state, DeviceState::parked);
  EXPECT_EQ(stats().reason, "self-test failed");
}

TEST(RestartPolicy, ASpellOfSoundMiningForgivesEarlierFailures) {
  RestartPolicy policy;
  for (int round = 0; round < 10; ++round) {
    EXPECT_EQ(policy.after_failure(10s), 0s);
    EXPECT_EQ(policy.after_failure(9s), 1s);
  }
}

TEST_F(SupervisorTest, AHungWorkerReadsZeroAndIsThenReplaced) {
  give(tiny_job(1));
  hash(bring_up(), 1s, 5000);
  EXPECT_EQ(stats().hashrate.last_10s, 5000);
  pass(4s);
  EXPECT_EQ(stats().hashrate.last_10s, 0);
  EXPECT_EQ(starts.size(), 1);
  pass(5s);
  EXPECT_EQ(starts.size(), 2);
}

TEST_F(SupervisorTest, TimeSpentSuspendedIsNotHeldAgainstTheWorker) {
  give(tiny_job(1));
  bring_up();
  supervisor.tick(now += 1h);
  EXPECT_EQ(stats().state, DeviceState::mining);
}

TEST_F(SupervisorTest, ADatasetThatDoesNotFitParksTheDeviceUntilAnotherComes) {
  say(Heartbeat{});
  give(tiny_job(1, {}, 9));
  order<LoadDataset>();
  say(Refusal{"needs 9 GiB"});
  give(tiny_job(2, {}, 9));
  pass(2s);
  EXPECT_FALSE(worker->try_receive());
  EXPECT_EQ(stats().state, DeviceState::parked);
  EXPECT_THAT(stats().reason, HasSubstr("9 GiB"));
  EXPECT_FALSE(supervisor.has_given_up());

  give(tiny_job(3));
  bring_up();
  EXPECT_EQ(stats().state, DeviceState::mining);
  EXPECT_EQ(starts.size(), 1);
}

TEST_F(SupervisorTest, AnotherEpochEndsTheLoadInHand) {
  give(tiny_job(1));
  order<LoadDataset>();
  give(tiny_job(2, {}, 1));
  order<AbandonLoad>();
  give(tiny_job(3, {}, 2));
  EXPECT_FALSE(worker->try_receive());
  say(LoadAbandoned{});
  EXPECT_EQ(order<LoadDataset>().spec.seed, seed_of({2, 2}));
}

TEST_F(SupervisorTest, ALoadNamesTheHeightThatWillBeMinedFirst) {
  pool::Job job = tiny_job(1);
  job.work.height = 1234;
  give(job);
  EXPECT_EQ(order<LoadDataset>().height, 1234);
}

TEST_F(SupervisorTest, TheDatasetOutlastsThePool) {
  give(tiny_job(1));
  bring_up();
  farm.set_job(nullptr);
  supervisor.follow_farm();
  order<Idle>();
  EXPECT_EQ(stats().state, DeviceState::idle);
  give(tiny_job(2));
  EXPECT_EQ(order<Search>().work, tiny_job(2).work);
}

TEST_F(SupervisorTest, AWorkerThatLagsBehindABurstOfJobsEndsUpOnTheNewest) {
  give(tiny_job(1));
  bring_up();
  for (int i = 0; i < 5000; ++i) give(tiny_job(2));
  give(tiny_job(3));
  Search last;
  for (int round = 0; round < 2; ++round) {
    while (const auto message = worker->try_receive()) last = expect<Search>(*message);
    pass(250ms);
  }
  EXPECT_EQ(last.work, tiny_job(3).work);
  EXPECT_EQ(starts.size(), 1);
}

TEST_F(SupervisorTest, RepeatedWrongAnswersRebuildTheDatasetInANewWorker) {
  give(tiny_job(1));
  const Search search = bring_up();
  const std::uint64_t first = search.nonces.first;
  const Searched report{search.job, {first, 9}, now, now, {{first}, {first + 1}, {first + 2}}};
  for (const pool::Share& share : farm.record(0, report)) {
    pass(250ms);
    EXPECT_EQ(starts.size(), 1);
    farm.verified(share, false);
  }
  pass(250ms);
  EXPECT_EQ(starts.size(), 2);
}

TEST_F(SupervisorTest, LatencyRunsFromAJobsArrivalToItsFirstBatch) {
  give(tiny_job(1));
  hash(bring_up(), 1s, 10);
  EXPECT_EQ(stats().job_latency.count, 0) << "that job waited for its dataset";

  give(tiny_job(2));
  const auto search = order<Search>();
  now += 4ms;
  hash(search, 3ms, 10);
  hash(search, 3ms, 20);
  EXPECT_EQ(stats().job_latency.count, 1);
  EXPECT_EQ(stats().job_latency.p99, 4ms);
}

}  // namespace
}  // namespace dagmine
