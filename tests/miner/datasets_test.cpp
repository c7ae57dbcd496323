#include "miner/worker/datasets.h"

#include <gmock/gmock.h>

#include "tests/miner/fake_engine.h"

namespace dagmine {
namespace {

using test::FakeEngine;

class DatasetsTest : public testing::Test {
 protected:
  static LoadDataset dataset(std::uint8_t seed) {
    return {"ethash-tiny", {.seed = {{seed}}, .cache_rows = 7, .pages = 7, .parents = 1}};
  }
  static LightCache cache(std::uint8_t seed) { return LightCache::obtain(dataset(seed).spec, {}); }

  Loaded load(std::uint8_t seed, bool keeps_last = true) {
    Loaded loaded = datasets.load({dataset(seed), keeps_last}, cache(seed), ignore);
    EXPECT_EQ(datasets.engine().read_item(3), dataset_item(cache(seed).dataset(), 3));
    return loaded;
  }

  void prepare(std::uint8_t seed) {
    datasets.prepare(dataset(seed), cache(seed));
    while (!datasets.preparation_needs_device()) std::this_thread::yield();
  }

  Progress ignore = [](std::string_view, double) {};
  FakeEngine::Script device;
  Datasets datasets{[this] { return std::make_unique<FakeEngine>(device); }};
};

TEST_F(DatasetsTest, APoolThatSwitchesBackCostsNoBuild) {
  load(1);
  EXPECT_FALSE(load(2).was_ready);
  for (int flip = 0; flip < 10; ++flip) EXPECT_TRUE(load(flip % 2 == 0 ? 1 : 2).was_ready);
  EXPECT_EQ(device.builds, 2);
  EXPECT_FALSE(load(1, /*keeps_last=*/false).has_spare);
  EXPECT_EQ(device.held, 1);
}

TEST_F(DatasetsTest, TwoHundredFlipsOnATightDeviceLeaveOneDataset) {
  device.room = 1;
  for (std::uint8_t flip = 0; flip < 200; ++flip) ASSERT_FALSE(load(flip % 3).has_spare);
  EXPECT_EQ(device.held, 1);
}

TEST_F(DatasetsTest, APreparedLoadTimesTheDeviceOnlyOnceItHasItAlone) {
  load(1);
  prepare(2);
  EXPECT_EQ(device.builds, 2);
  EXPECT_EQ(device.timings, 1);
  datasets.finish_preparing(ignore);
  EXPECT_EQ(device.timings, 2);
  EXPECT_EQ(datasets.light().spec, dataset(1).spec);
  EXPECT_TRUE(load(2).was_ready);
  EXPECT_EQ(device.builds, 2);
}

TEST_F(DatasetsTest, AJobThatComesEarlyTakesOverThePreparationOrEndsIt) {
  load(1);
  datasets.prepare(dataset(2), cache(2));
  load(2);
  EXPECT_EQ(device.builds, 2);

  prepare(3);
  load(4);
  EXPECT_EQ(device.held, 2);
  EXPECT_TRUE(load(2).was_ready);
}

TEST_F(DatasetsTest, APreparationWithNoRoomHarmsNothing) {
  device.room = 1;
  load(1);
  prepare(2);
  EXPECT_THROW(datasets.finish_preparing(ignore), DoesNotFit);
  EXPECT_TRUE(load(1).was_ready);
  prepare(2);
  EXPECT_FALSE(load(2).was_ready);
}

class TablesTest : public DatasetsTest {
 protected:
  static LoadDataset table(std::uint32_t height) {
    return {"autolykos2", {.pages = 7, .elements = 27, .height = height}};
  }
  static LightCache no_cache(std::uint32_t height) {
    return LightCache::obtain(table(height).spec, {});
  }

  Loaded mine(std::uint32_t height, bool keeps_last = true) {
    Loaded loaded = datasets.load({table(height), keeps_last}, no_cache(height), ignore);
    EXPECT_EQ(datasets.engine().read_item(3), datasets.family().item({table(height).spec}, 3));
    return loaded;
  }
};

TEST_F(TablesTest, WithRoomForOneEachIsBuiltByTheSameEngineInEitherDirection) {
  for (const std::uint32_t height : {5, 6, 5, 9}) EXPECT_FALSE(mine(height, false).was_ready);
  EXPECT_EQ(device.opened, 1);
}

TEST_F(TablesTest, WithRoomForTwoTheEnginesTakeTurnsAlsoAcrossAJump) {
  mine(5);
  for (std::uint32_t height = 6; height < 10; ++height) {
    datasets.prepare(table(height), no_cache(height));
    datasets.finish_preparing(ignore);
    EXPECT_TRUE(mine(height).was_ready);
  }
  EXPECT_TRUE(mine(8).was_ready);
  EXPECT_FALSE(mine(20).was_ready);
  EXPECT_TRUE(mine(8).was_ready);
  EXPECT_EQ(device.opened, 2);
}

TEST_F(TablesTest, OnlyABuildThatTakesTheWholeDeviceRestsAfterAStep) {
  constexpr std::chrono::milliseconds step(400);
  std::uint32_t height = 5;
  mine(height);
  for (const bool is_beside_search : {false, true}) {
    device.can_build_beside_search = is_beside_search;
    std::promise<Clock::duration> rest;
    device.on_build = [&](const Progress& progress, const std::stop_token&) {
      std::this_thread::sleep_for(step);
      const Clock::time_point since = Clock::now();
      progress(building_stage, 0.75);
      rest.set_value(Clock::now() - since);
    };
    ++height;
    datasets.prepare(table(height), no_cache(height));
    EXPECT_EQ(rest.get_future().get() < 3 * step, is_beside_search);
    mine(height);
  }
}

TEST_F(TablesTest, ABlockHurriesTheBuildBesideTheSearch) {
  mine(5);
  device.can_build_beside_search = true;
  std::promise<bool> was_hurried_at_first;
  device.on_build = [&](const Progress& progress, const std::stop_token& hurried) {
    was_hurried_at_first.set_value(hurried.stop_requested());
    while (hurried.stop_possible() && !hurried.stop_requested()) progress(building_stage, 0.5);
    EXPECT_TRUE(hurried.stop_requested());
  };
  datasets.prepare(table(6), no_cache(6));
  EXPECT_FALSE(was_hurried_at_first.get_future().get());
  EXPECT_FALSE(mine(6).was_ready);
  EXPECT_EQ(device.builds, 2);
}

}  // namespace
}  // namespace dagmine
