#include "kernels/algo/epoch.h"

#include <gtest/gtest.h>

#include "base/units.h"
#include "kernels/algo/coins.h"
#include "tests/support/print.h"

namespace dagmine {
namespace {

const Algorithm& ethash() {
  return algorithm_named("ethash");
}

const Algorithm& etchash() {
  return algorithm_named("Etchash");
}

TEST(Epoch, ZeroHasTheSizesOfTheSpecification) {
  const DatasetSpec spec = dataset_of(ethash(), {});
  EXPECT_EQ(spec.cache_bytes(), 16'776'896);
  EXPECT_EQ(spec.dataset_bytes(), 1'073'739'904);
}

TEST(Epoch, SizesCrossFourAndEightGibWhereTheSpecificationSays) {
  const auto size = [](std::uint32_t n) { return dataset_of(ethash(), {n, n}).dataset_bytes(); };
  EXPECT_LT(size(384), 4 * gib);
  EXPECT_GT(size(385), 4 * gib);
  EXPECT_LT(size(896), 8 * gib);
  EXPECT_GT(size(897), 8 * gib);
}

// From the vectors of Octopus. Ethash's cache agrees with it only at epoch 0.
TEST(Epoch, OctopusGrowsItsCacheAtItsOwnRate) {
  const DatasetSpec spec = dataset_of(algorithm_named("octopus"), {310, 310});
  EXPECT_EQ(spec.cache_bytes(), 37'093'312);
  EXPECT_EQ(spec.dataset_bytes(), 9'495'903'488);
}

TEST(Epoch, EtchashHalvesItsNumberAtTheActivationHeight) {
  EXPECT_EQ(epoch_at_height(etchash(), 11'699'999), (Epoch{389, 389}));
  EXPECT_EQ(epoch_at_height(etchash(), 11'700'000), (Epoch{195, 390}));
  EXPECT_EQ(epoch_at_height(etchash(), 11'730'005), (Epoch{195, 390}));
  EXPECT_EQ(epoch_at_height(etchash(), 11'760'000), (Epoch{196, 392}));
  EXPECT_TRUE(to_hex(seed_of({195, 390})).starts_with("e79f0f63"));
}

TEST(Epoch, ASeedGivesTheSameEpochAsTheHeight) {
  for (const Algorithm& algorithm : {ethash(), etchash(), algorithm_named("kawpow")}) {
    for (const std::uint64_t height : {0, 30'000, 11'699'999, 11'700'000, 11'730'005, 26'000'000}) {
      const Epoch epoch = epoch_at_height(algorithm, height).value();
      EXPECT_EQ(epoch_with_seed(algorithm, seed_of(epoch)), epoch) << algorithm.name << height;
    }
  }
}

TEST(Epoch, AnOddEtchashSeedGivesTheEpochBeforeIt) {
  EXPECT_EQ(epoch_with_seed(etchash(), seed_of({391, 391})), (Epoch{195, 390}));
}

TEST(Epoch, SenselessSeedsHeightsAndNumbersGiveNone) {
  EXPECT_EQ(epoch_with_seed(ethash(), Hash256{{1}}), std::nullopt);
  EXPECT_EQ(epoch_at_height(ethash(), UINT64_MAX), std::nullopt);
  EXPECT_EQ(epoch_numbered(etchash(), max_epoch + 1), std::nullopt);
  EXPECT_EQ(epoch_numbered(etchash(), max_epoch), (Epoch{max_epoch, 2 * max_epoch}));
}

TEST(Epoch, FiroGoesBackToEpoch650AndStaysThere) {
  const Algorithm& firo = algorithm_named("firopow");
  EXPECT_EQ(epoch_at_height(firo, 1'205'099), (Epoch{926, 926}));
  EXPECT_EQ(epoch_at_height(firo, 1'205'100), (Epoch{650, 650}));
  EXPECT_EQ(epoch_at_height(firo, UINT64_MAX), (Epoch{650, 650}));
  EXPECT_EQ(epoch_with_seed(firo, seed_of({650, 650})), (Epoch{650, 650}));
  EXPECT_EQ(epoch_numbered(firo, 927), std::nullopt);
}

TEST(Epoch, MeowcoinHasTheSizesOfFourTimesTheEpochFrom110OnButItsOwnSeed) {
  const Algorithm& meow = algorithm_named("meowpow");
  const Algorithm& kawpow = algorithm_named("kawpow");
  EXPECT_EQ(dataset_of(meow, {109, 109}), dataset_of(kawpow, {109, 109}));
  EXPECT_EQ(dataset_of(meow, {110, 110}), dataset_of(kawpow, {440, 110}));
  EXPECT_EQ(epoch_numbered(meow, 1023), (Epoch{1023, 1023}));
  EXPECT_EQ(epoch_numbered(meow, 1024), std::nullopt);
}

TEST(Epoch, FishhashHasOneDatasetAtEveryHeight) {
  const Algorithm& fish = algorithm_named("fishhash");
  EXPECT_EQ(epoch_at_height(fish, UINT64_MAX), Epoch{});
  EXPECT_EQ(epoch_numbered(fish, 1), std::nullopt);
  EXPECT_EQ(epoch_with_seed(fish, dataset_of(fish, {}).seed), Epoch{});
  EXPECT_EQ(epoch_with_seed(fish, seed_of({})), std::nullopt);
}

TEST(Epoch, NoHeightGivesADatasetWhoseItemsOutnumberAWord) {
  for (const Algorithm& algorithm : algorithms()) {
    for (std::uint64_t height = UINT64_MAX; height > 0; height -= height / 8 + 1) {
      const auto epoch = epoch_at_height(algorithm, height);
      if (!epoch) continue;
      const DatasetSpec spec = dataset_of(algorithm, *epoch);
      EXPECT_LE(spec.items(), UINT32_MAX) << algorithm.name << ' ' << height;
      // Primes of this size lie a few hundred apart at most, so no size has wrapped around.
      EXPECT_LT(nominal_dataset_bytes(algorithm, height) / page_bytes - spec.pages, 300);
    }
  }
}

TEST(Coin, ATickerInAnyCasePicksTheAlgorithm) {
  EXPECT_EQ(find_coin("RVN")->algorithm, "kawpow");
  EXPECT_EQ(find_coin("etc")->algorithm, "etchash");
  EXPECT_EQ(find_coin("btc"), nullptr);
  for (const Coin& coin : coins()) EXPECT_NE(find_algorithm(coin.algorithm), nullptr) << coin.name;
}

TEST(Algorithm, AnUnknownNameIsRefused) {
  EXPECT_EQ(find_algorithm("sha256"), nullptr);
  EXPECT_THROW(algorithm_named("sha256"), std::invalid_argument);
}

}  // namespace
}  // namespace dagmine
