// A controller whose first load must wait its turn, or whose dataset fits only in part.
#include <gmock/gmock.h>

#include "miner/daemon/next_epoch.h"
#include "tests/miner/device_controller_fixture.h"

namespace dagmine {
namespace {

using namespace std::chrono_literals;
using test::tiny_job;
using testing::ElementsAre;

using FirstLoad = test::DeviceControllerTest;

TEST_F(FirstLoad, WaitsItsTurnForAsLongAsItTakesAndSaysWhy) {
  admits_first_load = false;
  give(tiny_job(1));
  for (int second = 0; second < 600; ++second) {
    say(Heartbeat{});
    pass(1s);
  }
  EXPECT_FALSE(worker->try_receive());
  EXPECT_EQ(stats().reason, "it waits while other devices build their datasets");
  EXPECT_FALSE(controller.is_at_first_load());
  EXPECT_EQ(starts.size(), 1);

  admits_first_load = true;
  pass(250ms);
  order<SwitchDataset>();
  EXPECT_TRUE(controller.is_at_first_load());
  say(Loaded{});
  EXPECT_FALSE(controller.is_at_first_load());
}

TEST_F(FirstLoad, GivesUpItsTurnWhenItIsRefusedOrItsWorkerFails) {
  give(tiny_job(1));
  ASSERT_TRUE(controller.is_at_first_load());
  say(Refusal{"no room"});
  EXPECT_FALSE(controller.is_at_first_load());
  give(tiny_job(2, {}, 1));
  ASSERT_TRUE(controller.is_at_first_load());
  say(Failure{"lost"});
  EXPECT_FALSE(controller.is_at_first_load());
}

TEST_F(FirstLoad, ANewEpochNeitherWaitsNorMakesOthersWait) {
  give(tiny_job(1));
  bring_up();
  admits_first_load = false;
  give(tiny_job(2, {}, 1));
  EXPECT_EQ(order<SwitchDataset>().dataset.spec.seed, seed_of({1, 1}));
  EXPECT_FALSE(controller.is_at_first_load());
}

class Tables : public test::DeviceControllerTest {
 protected:
  void give_block(std::uint32_t height, const char* name = "autolykos2-tiny") {
    pool::Job job = tiny_job(1);
    job.algorithm = &algorithm_named(name);
    job.height = job.work.height = height;
    job.epoch = epoch_at_height(*job.algorithm, height).value();
    give(job);
  }
};

TEST_F(Tables, TheNextBlocksIsPreparedAtOnceAndNoneIsKeptForAnotherHeight) {
  give_block(100);
  bring_up();
  pass(250ms);
  EXPECT_EQ(order<PrepareDataset>().dataset.spec.height, 101);
  say(Prepared{});
  for (const std::uint32_t height : {101, 100}) {
    now += 2min;
    give_block(height);
    EXPECT_EQ(order<SwitchDataset>().dataset.spec.height, height);
    say(Loaded{.has_spare = true});
    EXPECT_EQ(order<Search>().work.height, height);
  }
}

class SpareTable : public Tables {
 protected:
  /// Goes through one block, so that the worker rebuilds its spare for the next.
  SpareTable() {
    give_block(100);
    bring_up();
    pass(250ms);
    order<PrepareDataset>();
    EXPECT_TRUE(controller.is_at_host_work());
    say(Prepared{});
    give_block(101);
    order<SwitchDataset>();
    say(Loaded{.was_ready = true, .has_spare = true});
    hash(order<Search>(), 100ms, 100);
    pass(250ms);
    order<PrepareDataset>();
  }
};

TEST_F(SpareTable, ASearchThatHangsDuringItsRebuildIsRestartedAsSoonAsAnyOther) {
  pass(7s);
  EXPECT_EQ(starts.size(), 1);
  pass(3s);
  EXPECT_EQ(starts.size(), 2);
}

TEST_F(SpareTable, IsStillPreparedAfterAFaultDuringItsRebuild) {
  say(Failure{"an illegal access"});
  pass(250ms);
  bring_up();
  pass(250ms);
  EXPECT_EQ(order<PrepareDataset>().dataset.spec.height, 102);
}

TEST_F(Tables, ABlockAbandonsARebuildButNotTheFirstLoadWhichTunes) {
  give_block(100);
  order<SwitchDataset>();
  give_block(101);
  EXPECT_FALSE(worker->try_receive());
  say(Loaded{});
  EXPECT_EQ(order<SwitchDataset>().dataset.spec.height, 101);
  give_block(102);
  order<AbandonLoad>();
}

TEST_F(Tables, AHeightThatWentBackForAMomentDoesNotHoldUpTheNextBlock) {
  give_block(100);
  bring_up();
  const Algorithm& algorithm = algorithm_named("autolykos2-tiny");
  for (const std::uint32_t height : {100, 101, 100, 101}) {
    recent.note_job({&algorithm, epoch_at_height(algorithm, height).value()}, now);
  }
  controller.set_limits({}, false);
  give_block(101);
  EXPECT_EQ(order<SwitchDataset>().dataset.spec.height, 101);
}

TEST_F(Tables, ASenselessHeightParksTheCardUntilAGoodJob) {
  say(Heartbeat{});
  give_block(40'000'000, "autolykos2");
  EXPECT_THAT(stats().reason, testing::StartsWith("the DAG needs 65428 MiB, but only 4096 MiB"));
  give_block(500'000, "autolykos2");
  EXPECT_EQ(order<SwitchDataset>().dataset.spec.elements, 1 << 26);
}

TEST(TableGrowth, OutgrowsAnEightGibCardAtHeight1996800) {
  const Algorithm& algorithm = algorithm_named("autolykos2");
  const std::uint64_t height = 1'996'800 - 7000;  // Under ten days of 714 blocks.
  const pool::Job job{
      .algorithm = &algorithm, .epoch = *epoch_at_height(algorithm, height), .height = height};
  EXPECT_EQ(days_until_outgrown({.is_gpu = true, .total_memory_bytes = 8 * gib}, job), 10);
}

class PartialDataset : public test::DeviceControllerTest {
 protected:
  Search bring_up_in_part() {
    say(Heartbeat{});
    order<SwitchDataset>();
    say(Loaded{.report = {.layout = Layout::partial, .layout_reason = "it holds 99%"},
               .size_bytes = 1000});
    return order<Search>();
  }

  void mine(const Search& search, int seconds, std::uint64_t nonces) {
    for (int i = 0; i < seconds; ++i) {
      hash(search, 1s, nonces);
      controller.tick(now);
    }
  }
};

// Epoch 384 has 4 GiB, or 4,096 MiB, and nine tenths of that are 3,686.4 MiB.
TEST_F(PartialDataset, IsLoadedAgainByANewWorkerOnceMemoryIsFreed) {
  give(tiny_job(1));
  bring_up_in_part();
  say(RoomGained{});
  pass(1s);
  ASSERT_EQ(starts.size(), 2);
  bring_up();
  EXPECT_THAT(stats().warnings, testing::IsEmpty());
}

TEST_F(PartialDataset, IsWorthATryFromNineTenthsOnButNotForFishHash) {
  for (const char* name : {"ethash", "kawpow"}) {
    const DatasetId id{find_algorithm(name), {384, 384}};
    EXPECT_TRUE(could_hold(3687 * mib, id)) << name;
    EXPECT_FALSE(could_hold(3686 * mib, id)) << name;
  }
  const DatasetId fish{find_algorithm("fishhash"), {}};  // 4,608 MiB.
  EXPECT_TRUE(could_hold(4608 * mib, fish));
  EXPECT_FALSE(could_hold(4600 * mib, fish));
}

TEST_F(PartialDataset, CountsFinishedHashesOnlyAndYetGoesOnPastEveryNonce) {
  give(tiny_job(1));
  const Search search = bring_up_in_part();
  now += 2s;
  say(Searched{.job = search.job,
               .nonces = {search.nonces.first, 1000},
               .from = now - 2s,
               .until = now,
               .given_up = 400});
  EXPECT_EQ(stats().hashrate.last_10s, 300);
  EXPECT_EQ(stats().hashes, 600);
  EXPECT_EQ(stats().tally.hashes, 600);
  EXPECT_EQ(stats().nonces.first, search.nonces.first + 1000);
  EXPECT_THAT(stats().warnings, ElementsAre("it holds 99%"));
}

TEST_F(PartialDataset, LeavesNoRoomForASpare) {
  pool::Job job = tiny_job(1);
  job.height = 29'990;
  give(job);
  mine(bring_up_in_part(), 3, 100);
  EXPECT_EQ(wanted_next, 1);
  EXPECT_FALSE(worker->try_receive());
  give(tiny_job(2, {}, 1));
  EXPECT_FALSE(order<SwitchDataset>().keeps_last);
}

TEST_F(PartialDataset, IsNotComparedWithTheRateOfAWholeOne) {
  give(tiny_job(1));
  mine(bring_up(), 20, 1000);
  give(tiny_job(2, {}, 1));
  mine(bring_up_in_part(), 20, 300);
  give(tiny_job(3, {}, 2));
  mine(bring_up(), 20, 100);
  EXPECT_EQ(starts.size(), 1);
  EXPECT_THAT(stats().warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace dagmine
