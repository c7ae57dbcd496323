#include <gmock/gmock.h>

#include "tests/miner/device_controller_fixture.h"

namespace dagmine {
namespace {

using namespace std::chrono_literals;
using test::DeviceControllerTest;
using test::tiny_job;
using testing::HasSubstr;

TEST_F(DeviceControllerTest, ANewWorkerGoesOnFromTheLastNonceReported) {
  give(tiny_job(1));
  const Search first = bring_up();
  hash(first, 1s, 5000);
  worker.reset();
  controller.read(now);
  EXPECT_EQ(stats().state, DeviceState::restarting);

  pass(250ms);
  EXPECT_EQ(bring_up().nonces.first, first.nonces.first + 5000);
  EXPECT_EQ(stats().restarts, 1);
  EXPECT_EQ(stats().hashes, 5000);
}

TEST_F(DeviceControllerTest, BacksOffAndThenParksWithTheReason) {
  for (int failure = 0; failure < 6; ++failure) {
    const std::size_t before = starts.size();
    say(Failure{"self-test failed"});
    for (int i = 0; i < 400 && starts.size() == before; ++i) pass(250ms);
  }
  std::vector<Clock::duration> gaps;
  for (std::size_t i = 1; i < starts.size(); ++i) gaps.push_back(starts[i] - starts[i - 1] - 250ms);
  EXPECT_THAT(gaps, testing::ElementsAre(0s, 1s, 2s, 4s, 8s));
  EXPECT_TRUE(controller.has_given_up());
  EXPECT_EQ(stats().state, DeviceState::parked);
  EXPECT_EQ(stats().reason, "self-test failed");

  pass(8min);
  EXPECT_EQ(starts.size(), 6);
  while (starts.size() == 6) pass(250ms);
  EXPECT_EQ(starts[6] - starts[5], 10min + 250ms);
}

TEST(RestartPolicy, ASpellOfSoundMiningForgivesEarlierFailures) {
  RestartPolicy policy;
  for (int round = 0; round < 10; ++round) {
    EXPECT_EQ(policy.delay_after(Ending::fault, 10s), 0s);
    EXPECT_EQ(policy.delay_after(Ending::fault, 9s), 1s);
    EXPECT_EQ(policy.delay_after(Ending::wrong_answers, 9min), 2s);
    EXPECT_EQ(policy.delay_after(Ending::wrong_answers, 10min), 0s);
  }
}

TEST_F(DeviceControllerTest, AKillCountsAsAFailureBeforeTheDeviceIsOpenButNotWhileItMines) {
  is_killed = true;
  give(tiny_job(1));
  for (std::size_t kills = 1; kills <= 20; ++kills) {
    bring_up();
    worker.reset();
    controller.read(now);
    pass(250ms);
    ASSERT_EQ(starts.size(), kills + 1);
  }
  for (int kills = 0; kills < 6; ++kills) {
    worker.reset();
    controller.read(now);
    pass(9s);
  }
  EXPECT_TRUE(controller.has_given_up());
}

TEST_F(DeviceControllerTest, KillsDuringALoadAreAShortageThatAsksForAnotherPool) {
  is_killed = true;
  give(tiny_job(1));
  for (int kills = 1; kills <= 10; ++kills) {
    pass(17s);
    say(Heartbeat{});
    ASSERT_EQ(controller.state(), DeviceState::loading);
    worker.reset();
    controller.read(now);
    pass(250ms);
    EXPECT_EQ(controller.lacks_room(), kills > 1);
  }
  EXPECT_THAT(stats().last_failure, HasSubstr("the host may be out of memory"));
  pass(31s);
  EXPECT_FALSE(controller.lacks_room());
}

TEST_F(DeviceControllerTest, ADamagedDatasetIsRebuiltInANewWorker) {
  give(tiny_job(1));
  bring_up();
  say(Damage{77});
  pass(250ms);
  bring_up();
  EXPECT_EQ(starts.size(), 2);
  EXPECT_THAT(stats().last_failure, HasSubstr("item 77 is wrong"));
}

TEST_F(DeviceControllerTest, SensorsThatStillReportDoNotHideAHang) {
  give(tiny_job(1));
  bring_up();
  for (int second = 0; second < 9; ++second) {
    say(SensorReading{.celsius = 50});
    pass(1s);
  }
  EXPECT_EQ(starts.size(), 2);
}

TEST_F(DeviceControllerTest, TheTemperatureIsFollowedCloselyOnlyWhileThereIsALimit) {
  DeviceController card({.pci_address = "0000:01:00.0"}, 0, shares, shares, display,
                        {.start_worker = [this] { return start_worker(); },
                         .workers_at_host_work = [] { return 1; }});
  card.tick(now);
  EXPECT_FALSE(order<WatchSensors>().follows_temperature);
  card.set_limits({.stop = 85}, true);
  card.tick(now);
  card.tick(now);
  EXPECT_TRUE(order<WatchSensors>().follows_temperature);
  EXPECT_FALSE(worker->try_receive());
}

TEST_F(DeviceControllerTest, AHotCardPausesUntilItHasCooledAlsoThroughARestart) {
  controller.set_limits({.stop = 85, .resume = 60}, true);
  give(tiny_job(1));
  bring_up();
  say(SensorReading{.celsius = 84});
  EXPECT_EQ(stats().state, DeviceState::mining);
  say(SensorReading{.celsius = 85});
  order<Idle>();
  EXPECT_EQ(stats().reason, "it reached 85 C, and resumes at 60 C");

  say(Failure{"lost"});
  pass(250ms);
  say(Heartbeat{});
  say(SensorReading{});
  say(SensorReading{.celsius = 61});
  EXPECT_EQ(stats().state, DeviceState::paused);
  EXPECT_FALSE(worker->try_receive());
  say(SensorReading{.celsius = 60});
  bring_up();
  EXPECT_EQ(stats().state, DeviceState::mining);
}

TEST_F(DeviceControllerTest, AHungWorkerReadsZeroAndIsThenReplaced) {
  give(tiny_job(1));
  hash(bring_up(), 1s, 5000);
  EXPECT_EQ(stats().hashrate.last_10s, 5000);
  pass(4s);
  EXPECT_EQ(stats().hashrate.last_10s, 0);
  EXPECT_EQ(starts.size(), 1);
  pass(5s);
  EXPECT_EQ(starts.size(), 2);
}

TEST_F(DeviceControllerTest, TimeSpentSuspendedIsNotHeldAgainstTheWorker) {
  give(tiny_job(1));
  bring_up();
  controller.tick(now += 1h);
  EXPECT_EQ(stats().state, DeviceState::mining);
}

TEST_F(DeviceControllerTest, ADatasetThatDoesNotFitParksTheDeviceUntilAnotherComes) {
  say(Heartbeat{});
  give(tiny_job(1, {}, 9));
  order<SwitchDataset>();
  say(Refusal{"needs 9 GiB"});
  give(tiny_job(2, {}, 9));
  pass(2s);
  EXPECT_FALSE(worker->try_receive());
  EXPECT_EQ(stats().state, DeviceState::parked);
  EXPECT_THAT(stats().reason, HasSubstr("9 GiB"));
  EXPECT_FALSE(controller.has_given_up());

  give(tiny_job(3));
  bring_up();
  EXPECT_EQ(stats().state, DeviceState::mining);
  EXPECT_EQ(starts.size(), 1);
}

TEST_F(DeviceControllerTest, AnotherEpochEndsTheLoadInHand) {
  give(tiny_job(1));
  order<SwitchDataset>();
  give(tiny_job(2, {}, 1));
  order<AbandonLoad>();
  give(tiny_job(3, {}, 2));
  EXPECT_FALSE(worker->try_receive());
  say(LoadAbandoned{});
  EXPECT_EQ(order<SwitchDataset>().dataset.spec.seed, seed_of({2, 2}));
}

TEST_F(DeviceControllerTest, ALoadNamesTheHeightThatWillBeMinedFirst) {
  pool::Job job = tiny_job(1);
  job.work.height = 1234;
  give(job);
  EXPECT_EQ(order<SwitchDataset>().dataset.height, 1234);
}

TEST_F(DeviceControllerTest, TheDatasetOutlastsThePool) {
  give(tiny_job(1));
  bring_up();
  shares.set_job(nullptr);
  controller.follow_job();
  order<Idle>();
  EXPECT_EQ(stats().state, DeviceState::idle);
  give(tiny_job(2));
  EXPECT_EQ(order<Search>().work, tiny_job(2).work);
}

TEST_F(DeviceControllerTest, AWorkerThatLagsBehindABurstOfJobsEndsUpOnTheNewest) {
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

TEST_F(DeviceControllerTest, RepeatedWrongAnswersRebuildTheDatasetInANewWorker) {
  give(tiny_job(1));
  const Search search = bring_up();
  const std::uint64_t first = search.nonces.first;
  const Searched report{search.job, {first, 9}, now, now, {{first}, {first + 1}, {first + 2}}};
  for (const pool::Share& share : shares.record(0, report)) {
    pass(250ms);
    EXPECT_EQ(starts.size(), 1);
    if (share.solution.nonce != first) order<AuditDataset>();
    shares.verified(share, false);
  }
  pass(250ms);
  EXPECT_EQ(starts.size(), 2);
}

TEST_F(DeviceControllerTest, LatencyRunsFromAJobsArrivalToItsFirstBatch) {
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

  shares.assign(std::array{shares.add_device()}, 0);
  controller.follow_job();
  hash(order<Search>(), 3ms, 30);
  EXPECT_EQ(stats().job_latency.count, 1) << "a device that joins brings no new job";
}

TEST_F(DeviceControllerTest, AShortageOnTheHostNeverParksADevice) {
  for (std::size_t failures = 1; failures <= 20; ++failures) {
    say(Failure{"std::bad_alloc", /*is_shortage=*/true});
    for (int i = 0; i < 100 && starts.size() == failures; ++i) pass(250ms);
    ASSERT_EQ(starts.size(), failures + 1);
  }
}

TEST_F(DeviceControllerTest, AWorkerIsToldWhenItsNoncesWrapRound) {
  give(tiny_job(1));
  const Search first = bring_up();
  hash(first, 1s, first.nonces.count);
  EXPECT_EQ(order<Search>().nonces, (NonceRange{0xabULL << 56, (1ULL << 56) - first.nonces.count}));
}

TEST_F(DeviceControllerTest, SixWorkersThatCompileANewPeriodOnOneCoreAreSlowAndNotHung) {
  pool::Job job = tiny_job(1);
  job.algorithm = find_algorithm("kawpow-tiny");
  controller.set_limits({}, /*may_hold_spare=*/false);
  give(job);
  hash(bring_up(), 1s, 1000);
  job.work.height = 300;
  give(job);
  const auto search = order<Search>();
  workers_at_host_work = 6;
  pass(3min);
  EXPECT_EQ(starts.size(), 1);

  hash(search, 1s, 1000);
  pass(9s);
  EXPECT_EQ(starts.size(), 2) << "once it has compiled, the usual limit holds";
}

TEST_F(DeviceControllerTest, AHugeBatchGetsTheTimeThatItTakesAndNoMore) {
  give(tiny_job(1));
  say(Heartbeat{});
  order<SwitchDataset>();
  say(Loaded{.report = {.tuning = {.batch_size = 60'000'000}}});
  hash(order<Search>(), 1ms, 1000);  // So a batch takes a minute.
  pass(3min);
  EXPECT_EQ(starts.size(), 1);
  pass(2min);
  EXPECT_THAT(stats().last_failure, HasSubstr("hung"));
}

TEST_F(DeviceControllerTest, AJobThatCannotFitCostsNeitherALightCacheNorTheDatasetInHand) {
  give(tiny_job(1));
  bring_up();
  pool::Job huge = tiny_job(2, {}, 4095);
  huge.algorithm = find_algorithm("ethash");
  give(huge);
  order<Idle>();
  EXPECT_TRUE(controller.lacks_room());
  EXPECT_THAT(stats().reason, HasSubstr("only a smaller DAG fits"));
  give(tiny_job(3));
  order<Search>();
  EXPECT_EQ(stats().state, DeviceState::mining);
}

TEST_F(DeviceControllerTest, FinishesADatasetThatTheJobsKeepReturningTo) {
  const auto alternate_to = [&](std::uint32_t epoch) {
    pass(1s);
    give(tiny_job(1, {}, epoch));
  };
  say(Heartbeat{});
  alternate_to(0);
  for (const std::uint32_t epoch : {1, 0}) {
    order<SwitchDataset>();
    alternate_to(epoch);
    order<AbandonLoad>();
    say(LoadAbandoned{});
  }
  order<SwitchDataset>();
  for (const std::uint32_t epoch : {1, 0, 1, 0, 1}) alternate_to(epoch);
  EXPECT_FALSE(worker->try_receive());
  EXPECT_THAT(log::recent_events().back().text, HasSubstr("the jobs alternate"));

  controller.set_limits({}, /*may_hold_spare=*/false);
  say(Loaded{.report = {.build_time = 5s}});
  EXPECT_FALSE(worker->try_receive()) << "with room for one, it keeps that one";
  alternate_to(0);
  order<Search>();
  alternate_to(1);
  order<Idle>();
  pass(3s);
  EXPECT_EQ(order<SwitchDataset>().dataset.algorithm, "ethash-tiny") << "the jobs have stayed";
}

TEST_F(DeviceControllerTest, AWorkerThatIdlesBeforeItHasCompiledIsNotWaitedForLonger) {
  pool::Job job = tiny_job(1);
  job.algorithm = find_algorithm("kawpow-tiny");
  give(job);
  bring_up();
  job.work.height = 300;
  give(job);
  EXPECT_TRUE(controller.is_at_host_work());
  controller.set_paused(DeviceController::on_request);
  say(Heartbeat{});
  EXPECT_FALSE(controller.is_at_host_work());
}

}  // namespace
}  // namespace dagmine
