#include "kernels/algo/ethash.h"

#include <gtest/gtest.h>

#include "kernels/algo/keccak.h"
#include "tests/support/owned_dataset.h"
#include "tests/support/print.h"
#include "tests/support/vectors.h"

namespace dagmine {
namespace {

TEST(Keccak, GivesTheKnownDigestsOfTheEmptyMessage) {
  const std::span<const std::byte> empty;
  EXPECT_EQ(to_hex(keccak256(empty)),
            "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470");
  EXPECT_EQ(to_hex(keccak512(empty)),
            "0eab42de4c3ceb9235fc91acffe746b29c29a8c366b7c60e4e67c466f36a4304"
            "c00fa9caf9d87976ba469bcbe06713b435f091ef2769fb160cdab33d3670680e");
}

// From PoWTests/ethash_tests.json of ethereum/tests.
TEST(Ethash, GivesThePublishedAnswerAtEpochZero) {
  const test::OwnedDataset dataset(dataset_of(algorithm_named("ethash"), {}));
  const HashResult result =
      ethash(dataset.light(),
             *parse_hash("60fd9f3354a63d0b93307d4f0a3196d7284c718d7335ee677caebe78fc0bd922"),
             0x4242424242424242);
  EXPECT_EQ(to_hex(result.mix_hash),
            "45c73dd21eb93306b93b4e9c4dc1bbd7767f1d73307f7d216c1cff8605560689");
  EXPECT_EQ(to_hex(result.final_hash),
            "4cf6e056930a9b35b07efa86dcd57ee3f8cfc78a1db06624a78c60e35751d2b8");
}

class PublishedVectors : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (!test::reference_file("vectors")) GTEST_SKIP() << test::no_reference_data;
  }

  const Algorithm& algorithm = algorithm_named(GetParam());
};

TEST_P(PublishedVectors, EpochsHaveTheirSeedsAndSizes) {
  const auto epochs = test::read_vector_file(algorithm).at("epochs");
  ASSERT_FALSE(epochs.empty());
  for (const auto& entry : epochs) {
    const Epoch epoch = epoch_numbered(algorithm, entry.at("epoch")).value();
    const DatasetSpec spec = dataset_of(algorithm, epoch);
    EXPECT_EQ(to_hex(spec.seed), entry.at("seed"));
    EXPECT_EQ(spec.cache_bytes(), entry.at("cache_bytes"));
    EXPECT_EQ(spec.dataset_bytes(), entry.at("dataset_bytes"));
    EXPECT_EQ(first_height_of(algorithm, epoch), entry.at("first_height"));
  }
}

TEST_P(PublishedVectors, CachesItemsAndHashesHoldOnTheReference) {
  const auto datasets = test::read_vectors(algorithm);
  ASSERT_FALSE(datasets.empty());
  for (const auto& [spec, vectors] : datasets) {
    SCOPED_TRACE(spec.dataset_bytes());
    const test::OwnedDataset dataset(spec);
    if (!vectors.cache_keccak256.empty()) {
      EXPECT_EQ(to_hex(keccak256(std::as_bytes(dataset.light().cache))), vectors.cache_keccak256);
    }
    for (const auto& [index, item] : vectors.items) {
      EXPECT_EQ(to_hex(dataset_item(dataset.light(), index)), item);
    }
    for (const auto& [header, solution] : vectors.hashes) {
      EXPECT_EQ(ethash(dataset.light(), header, solution.nonce), solution.result);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Algorithms, PublishedVectors, testing::Values("ethash", "etchash"),
                         [](const auto& instance) { return instance.param; });

TEST(Etchash, AnotherActivationHeightIsOnlyAnotherRow) {
  if (!test::reference_file("vectors")) GTEST_SKIP() << test::no_reference_data;
  Algorithm mordor = algorithm_named("etchash");
  const auto entry = test::read_vector_file(mordor).at("extra").at("other_activation_heights")[0];
  mordor.long_epochs_from = entry.at("activation").get<std::uint64_t>();
  const test::OwnedDataset dataset(
      dataset_of(mordor, epoch_at_height(mordor, entry.at("height")).value()));
  const HashResult result =
      ethash(dataset.light(), *parse_hash(entry.at("header_hash").get<std::string>()),
             *parse_hex_number(entry.at("nonce").get<std::string>()));
  EXPECT_EQ(to_hex(result.final_hash), entry.at("final_hash"));
}

}  // namespace
}  // namespace dagmine
