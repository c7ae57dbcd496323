// Autolykos's table, on every engine.
#include <gmock/gmock.h>

#include "kernels/algo/autolykos/reference.h"
#include "tests/kernels/engine_suite.h"
#include "tests/support/print.h"

namespace dagmine::test {
namespace {

constexpr const char* name = "autolykos2";

/// Its last page is not full.
OwnedDataset table_at(std::uint32_t height) {
  return OwnedDataset({.pages = 101, .elements = 401, .height = height});
}

TEST_P(EngineSuite, ATableFollowsHeightsThatAdvanceAndGoBackInAnyNumberOfSegments) {
  for (const auto& [chunk_bytes, in_flight] : {std::pair{0U, 4U}, {4096U, 1U}}) {
    const auto engine =
        GetParam().open({.chunk_bytes = chunk_bytes, .tuning = {64, in_flight, 256}});
    for (const std::uint32_t height : {1'950'000, 1'950'001, 1'950'000}) {
      SCOPED_TRACE(height);
      const OwnedDataset table = table_at(height);
      load(*engine, table, name, height);
      for (std::uint32_t index = 0; index < table.light().spec.items(); ++index) {
        ASSERT_EQ(engine->read_item(index), autolykos_item(table.light(), index)) << index;
      }
      Batch batch = every_hash((1ULL << 32) - 20, 71, name, height);
      EXPECT_EQ(search(*engine, batch).solutions, reference_search(table, batch, name));
      batch.work.target = Target::one_in(4);
      EXPECT_EQ(search(*engine, batch).solutions, reference_search(table, batch, name));
    }
    EXPECT_GT(engine->measure_ceiling(Seconds(0.01)), 0);
  }
}

// One hash in 256 has one, which a few dozen nonces may well miss.
TEST_P(EngineSuite, AFirstElementKeepsItsLeadingZeroByte) {
  const OwnedDataset table = table_at(1'950'000);
  Batch batch = every_hash(0, 1, name, 1'950'000);
  const auto first_element = [&] {
    const AutolykosHash hash = autolykos(table.light().spec, batch.work.header, batch.nonces.first);
    return autolykos_element(hash.first_index, 1'950'000);
  };
  while (first_element().bytes[1] != 0) ASSERT_LT(++batch.nonces.first, 2000);
  const auto engine = GetParam().open({.tuning = {64, 4, 256}});
  load(*engine, table, name, 1'950'000);
  EXPECT_EQ(search(*engine, batch).solutions, reference_search(table, batch, name));
}

TEST_P(EngineSuite, ATableThatIsBuiltBesideASearchHasEveryItem) {
  const auto engine = GetParam().open({.tuning = {64, 4, 256}});
  const std::stop_source hurry;
  if (!engine->build_beside_search(algorithm_named(name), hurry.get_token())) {
    GTEST_SKIP() << "skipped: only CUDA builds beside a search";
  }
  const OwnedDataset table = table_at(7);
  load(*engine, table, name, 7);
  for (std::uint32_t index = 0; index < table.light().spec.items(); ++index) {
    ASSERT_EQ(engine->read_item(index), autolykos_item(table.light(), index)) << index;
  }
}

TEST_P(EngineSuite, APartialTableFinishesJustTheHashesThatNeedNoMissingElement) {
  if (!GetParam().splits) GTEST_SKIP() << "skipped: the CPU engine holds whole datasets";
  constexpr std::uint32_t held = 392;
  const OwnedDataset table = table_at(7);
  const auto engine =
      GetParam().open({.max_dataset_bytes = held * element_bytes, .tuning = {64, 4, 256}});
  EXPECT_EQ(load(*engine, table, name).layout, Layout::partial);
  const Batch batch = every_hash(1000, 77, name);
  std::vector<Solution> expected = reference_search(table, batch, name);
  const std::size_t missing = std::erase_if(expected, [&](const Solution& solution) {
    const AutolykosHash hash = autolykos(table.light().spec, batch.work.header, solution.nonce);
    return std::max(hash.first_index, std::ranges::max(hash.indexes)) >= held;
  });
  ASSERT_GT(std::min(missing, expected.size()), 10);
  const BatchResult result = search(*engine, batch);
  EXPECT_EQ(result.solutions, expected);
  EXPECT_EQ(result.given_up, missing);
}

}  // namespace
}  // namespace dagmine::test
