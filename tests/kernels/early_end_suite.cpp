// Batches that end early, on the engines that offer them.
#include <gmock/gmock.h>

#include "tests/kernels/engine_suite.h"
#include "tests/support/print.h"

namespace dagmine::test {
namespace {

constexpr std::uint64_t longest_batch = 1 << 30;
constexpr const char* never_ends_early = "skipped: this engine's batches run to their end";

TEST_P(EngineSuite, ALongBatchEndsAtASolutionAndHasSearchedEveryNonceUpToItsEnd) {
  const OwnedDataset dag(small_spec);
  const OwnedDataset table({.pages = 101, .elements = 401});
  const auto engine = GetParam().open({.tuning = {64, 2}});
  for (const char* algorithm : {"ethash", "kawpow", "fishhash", "octopus", "autolykos2"}) {
    SCOPED_TRACE(algorithm);
    const OwnedDataset& dataset = algorithm_named(algorithm).table ? table : dag;
    if (load(*engine, dataset, algorithm).long_batch_size == 0) GTEST_SKIP() << never_ends_early;
    Batch batch = every_hash(5, longest_batch, algorithm);
    batch.work.target = Target::one_in(GetParam().is_gpu ? 100'000 : 100);
    batch.ends_at_solution = true;
    for (int turn = 0; turn < 3; ++turn) {
      const BatchResult ended = search(*engine, batch);
      ASSERT_FALSE(ended.solutions.empty());
      ASSERT_LT(ended.batch.nonces.count, longest_batch / 8);
      EXPECT_EQ(ended.solutions, search(*engine, {batch.work, ended.batch.nonces}).solutions);
      const Solution& last = ended.solutions.back();
      EXPECT_EQ(std::vector{last},
                reference_search(dataset, {batch.work, {last.nonce, 1}}, algorithm));
      batch.nonces.first += ended.batch.nonces.count;
    }
  }
}

TEST_P(EngineSuite, ACancelledBatchCountsEachHashThatItMadeAndTheNextRunsWhole) {
  if (!GetParam().is_gpu) GTEST_SKIP() << "skipped: it takes a GPU; FakeCuda has a small case";
  const OwnedDataset dataset(small_spec);
  const auto engine = GetParam().open({.tuning = {128, 8}});
  if (load(*engine, dataset).long_batch_size == 0) GTEST_SKIP() << never_ends_early;
  engine->submit(every_hash(0, longest_batch));
  engine->cancel();
  const BatchResult cut = engine->collect();
  EXPECT_LT(cut.batch.nonces.count, longest_batch);
  EXPECT_EQ(cut.solutions.size() + cut.overflow, cut.batch.nonces.count);
  for (std::size_t slot = 0; slot < Engine::max_in_flight; ++slot) {
    EXPECT_EQ(search(*engine, every_hash(0, 10'001)).overflow, 10'001 - Engine::max_solutions);
  }
}

}  // namespace
}  // namespace dagmine::test
