// The routed layout, on whichever CUDA driver the test program finds: a real one, or the fake.
#include <gmock/gmock.h>

#include "kernels/gpu/engine.h"
#include "tests/kernels/engine_suite.h"
#include "tests/kernels/gpu/runtimes.h"
#include "tests/support/print.h"

namespace dagmine::test {
namespace {

class Routed : public testing::Test {
 protected:
  void SetUp() override {
    if (!open_runtime(Backend::cuda, true)) {
      GTEST_SKIP() << "skipped: this machine has no CUDA device";
    }
  }

  static std::unique_ptr<Engine> open(EngineOptions options) {
    options.layout = Layout::routed;
    options.tuning = {64, 8, 256};
    return gpu::make_engine(open_runtime(Backend::cuda, true), options, {});
  }

  /// Batches that are shorter and longer than the warps can hold at once, two at a time.
  void expect_each_nonce_once(const EngineOptions& options, const std::string& windows) {
    const auto engine = open(options);
    const LoadReport report = load(*engine, dataset);
    EXPECT_EQ(report.layout, Layout::routed);
    EXPECT_THAT(report.layout_reason, testing::HasSubstr(windows));
    const Batch few = every_hash(7, 3);
    const Batch many{.work = {.target = Target::one_in(8)}, .nonces = {1 << 20, 1101}};
    engine->submit(few);
    engine->submit(many);
    EXPECT_EQ(engine->collect().solutions, reference_search(dataset, few));
    EXPECT_EQ(engine->collect().solutions, reference_search(dataset, many));
    EXPECT_EQ(search(*engine, every_hash(0, 777)).overflow, 777 - Engine::max_solutions);
  }

  OwnedDataset dataset{small_spec};
};

TEST_F(Routed, HashesEachNonceOnceInTwoWindowsThatOverlap) {
  expect_each_nonce_once({.window_bytes = 80 * kib}, "2 windows");
}

TEST_F(Routed, HashesEachNonceOnceInThreeWindowsOverSeveralBuffers) {
  expect_each_nonce_once({.chunk_bytes = 43'776, .windows = 3}, "3 windows");
}

TEST_F(Routed, IsRefusedForOtherAlgorithms) {
  EXPECT_THAT([&] { load(*open({}), dataset, "kawpow"); },
              testing::ThrowsMessage<DoesNotFit>(testing::HasSubstr("Ethash and Etchash only")));
}

}  // namespace
}  // namespace dagmine::test
