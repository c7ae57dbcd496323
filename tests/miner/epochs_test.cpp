// How a controller goes from one dataset to the next.
#include <gmock/gmock.h>

#include "miner/daemon/next_epoch.h"
#include "tests/miner/device_controller_fixture.h"

namespace dagmine {
namespace {

using namespace std::chrono_literals;
using test::tiny_job;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

pool::Job job_at(const std::string& name, std::uint64_t height) {
  pool::Job job = tiny_job(1);
  job.algorithm = &algorithm_named(name);
  job.epoch = epoch_at_height(*job.algorithm, height).value();
  job.height = height;
  return job;
}

TEST(LookAhead, TheNextEpochIsDueInTheLastFiftiethOrSoonIfThereIsNoHeight) {
  EXPECT_FALSE(upcoming_dataset(job_at("kawpow", 2'699'849), 24h));
  EXPECT_EQ(upcoming_dataset(job_at("kawpow", 2'699'850), 0s)->epoch.number, 360);

  pool::Job job = job_at("etchash", 25'980'000);
  job.height.reset();
  EXPECT_FALSE(upcoming_dataset(job, 119s));
  EXPECT_EQ(upcoming_dataset(job, 2min)->epoch, (Epoch{434, 868}));
  EXPECT_FALSE(upcoming_dataset(job_at("fishhash", 1'000'000), 24h));
}

TEST(LookAhead, ACardMayBeFilledFurtherThanAHost) {
  const DatasetId id = DatasetId::of(job_at("ethash", 384 * 30'000));  // 4 GiB
  EXPECT_FALSE(has_room_for_both({.is_gpu = true, .total_memory_bytes = 8 * gib}, id, id));
  EXPECT_TRUE(has_room_for_both({.is_gpu = true, .total_memory_bytes = 10 * gib}, id, id));
  EXPECT_FALSE(
      has_room_for_both({.total_memory_bytes = 64 * gib, .free_memory_bytes = 16 * gib}, id, id));
}

class Epochs : public test::DeviceControllerTest {
 protected:
  void mine(const Search& search, int seconds, std::uint64_t rate) {
    for (int i = 0; i < seconds; ++i) {
      hash(search, 1s, rate);
      controller.tick(now);
    }
  }
};

// With its light cache and 256 MiB for the driver, Ethash's epoch 345 is the first past 4 GiB:
// (1024 + 8 * 345) * 65 / 64 + 256 = 4099. A day has 6,448 blocks of 13.4 s.
TEST_F(Epochs, ACardIsWarnedThirtyDaysBeforeItIsOutgrown) {
  const DeviceInfo card{.is_gpu = true, .total_memory_bytes = 4 * gib};
  constexpr std::uint64_t last_height = 345 * 30'000;
  EXPECT_EQ(days_until_outgrown(card, job_at("ethash", last_height - 190'000)), 30);
  EXPECT_EQ(days_until_outgrown(card, job_at("ethash", last_height - 195'000)), std::nullopt);

  give(job_at("ethash", last_height - 60'000));
  mine(bring_up(), 1, 100);
  EXPECT_THAT(stats().warnings, ElementsAre("the dataset outgrows it in about 10 days"));
  EXPECT_THAT(to_prometheus({.devices = {stats()}}),
              testing::ContainsRegex("\ndagmine_device_outgrown_in_seconds.* 864000\n"));
}

TEST_F(Epochs, AHeightThatIsNotInTheJobsEpochForetellsNothing) {
  pool::Job job = job_at("ethash", 0);
  job.height = 400 * 30'000;
  give(job);
  const Search search = bring_up();
  mine(search, 119, 100);
  EXPECT_FALSE(wanted_next);
  EXPECT_THAT(stats().warnings, IsEmpty());
  mine(search, 1, 100);
  EXPECT_EQ(wanted_next, 1);
}

TEST_F(Epochs, TheNextDatasetIsPreparedOnceAndTheChangeIsTimed) {
  give(job_at("ethash-tiny", 29'000));
  mine(bring_up(), 2, 100);
  EXPECT_FALSE(wanted_next);

  give(job_at("ethash-tiny", 29'990));
  const auto search = order<Search>();
  mine(search, 3, 100);
  EXPECT_EQ(order<PrepareDataset>().dataset.height, 30'000);
  say(Prepared{});
  mine(search, 3, 100);
  EXPECT_FALSE(worker->try_receive());
  EXPECT_EQ(stats().spare->epoch.number, 1);

  give(job_at("ethash-tiny", 30'000));
  EXPECT_TRUE(order<SwitchDataset>().keeps_last);
  now += 3ms;
  say(Loaded{.was_ready = true, .has_spare = true});
  hash(order<Search>(), 1s, 100);
  EXPECT_EQ(stats().dataset_change, 3ms);
  EXPECT_EQ(stats().spare->epoch.number, 0);
}

TEST_F(Epochs, WithNoSpareAllowedOnlyTheLightCacheIsPrepared) {
  controller.set_limits({}, false);
  give(job_at("ethash-tiny", 29'990));
  mine(bring_up(), 2, 100);
  EXPECT_EQ(wanted_next, 1);
  EXPECT_FALSE(worker->try_receive());
  give(job_at("ethash-tiny", 30'000));
  EXPECT_FALSE(order<SwitchDataset>().keeps_last);
}

TEST_F(Epochs, APreparationThatBringsTheWorkerDownIsNotTriedAgain) {
  give(job_at("ethash-tiny", 29'990));
  mine(bring_up(), 1, 100);
  order<PrepareDataset>();
  say(Failure{"out of memory"});
  pass(250ms);
  mine(bring_up(), 3, 100);
  EXPECT_FALSE(worker->try_receive());
}

TEST_F(Epochs, ADatasetThatDidNotFitIsTriedAgainEachMinute) {
  give(tiny_job(1));
  order<SwitchDataset>();
  say(Refusal{"another program has the memory"});
  for (int second = 0; second < 60; ++second) {
    ASSERT_FALSE(worker->try_receive());
    say(Heartbeat{});
    pass(1s);
  }
  bring_up();
  EXPECT_EQ(stats().state, DeviceState::mining);
}

TEST_F(Epochs, ARateThatFellIsRebuiltOnceAndThenReported) {
  give(tiny_job(1));
  mine(bring_up(), 20, 1000);
  give(tiny_job(2, {}, 1));
  mine(bring_up(), 20, 750);
  EXPECT_THAT(stats().warnings, IsEmpty());

  give(tiny_job(3, {}, 2));
  mine(bring_up(), 20, 300);
  EXPECT_EQ(starts.size(), 2);
  const Search search = bring_up();
  mine(search, 100, 300);
  EXPECT_EQ(starts.size(), 2);
  EXPECT_THAT(stats().warnings, ElementsAre(HasSubstr("its rate fell from 750")));
  mine(search, 20, 740);
  EXPECT_THAT(stats().warnings, IsEmpty());
}

}  // namespace
}  // namespace dagmine
