// The real CUDA back end and kernel text, on the fake driver.
#include "kernels/backends/cuda/runtime.h"

#include <gmock/gmock.h>

#include "kernels/algo/autolykos/reference.h"
#include "kernels/backends/backends.h"
#include "kernels/gpu/engine.h"
#include "tests/kernels/engine_suite.h"
#include "tests/kernels/fake_cuda/fake_cuda.h"
#include "tests/kernels/gpu/runtimes.h"
#include "tests/support/temp_folder.h"

namespace dagmine::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

INSTANTIATE_TEST_SUITE_P(
    CudaOnHost, EngineSuite,
    testing::Values(EngineCase{"warp_memory", std::bind_front(open_on_path, Backend::cuda, true,
                                                              gpu::nvidia_warp_memory)},
                    EngineCase{"shuffle", std::bind_front(open_on_path, Backend::cuda, true,
                                                          gpu::nvidia_shuffle)}),
    testing::PrintToStringParamName());

class FakeCuda : public testing::Test {
 protected:
  void TearDown() override { fake_card() = {}; }

  std::unique_ptr<Engine> open(std::uint64_t chunk_bytes = 0) {
    const auto fail = [](const std::string& warning) { ADD_FAILURE() << warning; };
    return open_engine({.backend = Backend::cuda}, 0,
                       {.chunk_bytes = chunk_bytes, .tuning = {64, 8, 256}},
                       {.cache = {temp.path(), fail}, .warn = fail});
  }

  TempFolder temp;
  OwnedDataset dataset{small_spec};
};

TEST_F(FakeCuda, ListsItsCard) {
  fake_card().used_bytes = 24 * mib;
  const DeviceInfo card = cuda::list_devices(true).devices.at(0);
  EXPECT_EQ(card.id(), "cuda:0");
  EXPECT_EQ(card.name, "Fake GPU");
  EXPECT_EQ(card.driver, "CUDA 13.0");
  EXPECT_EQ(card.pci_address, "0000:2a:00.0");
  EXPECT_EQ(card.free_memory_bytes, 1000 * mib);
  EXPECT_EQ(card.unusable, "");
}

TEST_F(FakeCuda, CallsACardUnusableIfItsNvrtcLoadsButCannotCompile) {
  fake_card().can_compile = false;
  EXPECT_THAT(cuda::list_devices(false).devices.at(0).unusable, HasSubstr("no usable NVRTC"));
}

TEST_F(FakeCuda, MapsPiecesIntoOneRangeAndFreesThemAll) {
  fake_card().can_map = true;
  const LoadReport report = load(*open(48 * kib), dataset);
  EXPECT_THAT(report.segment_bytes, ElementsAre(49152, 49152, 32384));
  EXPECT_THAT(report.layout_reason, HasSubstr("mapped into one address range"));
  EXPECT_EQ(fake_card().used_bytes, 0);
}

TEST_F(FakeCuda, SplitsWhenTheDriverRefusesOneBuffer) {
  fake_card().can_map = true;
  fake_card().max_buffer_bytes = 100 * kib;
  EXPECT_EQ(load(*open(), dataset).segment_bytes.size(), 2);
  EXPECT_EQ(fake_card().used_bytes, 0);
}

TEST_F(FakeCuda, FlipsBetweenDatasetsOnATightCardWithoutLeaking) {
  const OwnedDataset first({.cache_rows = 13, .pages = 61, .parents = 4});
  const OwnedDataset second({.cache_rows = 13, .pages = 59, .parents = 4});
  const auto engine = open();
  const std::uint64_t engines_own = fake_card().used_bytes;
  fake_card().memory_bytes = engines_own + 13 * 64 + 61 * 128;
  for (int flip = 0; flip < 20; ++flip) load(*engine, flip % 2 == 0 ? first : second);
  EXPECT_EQ(fake_card().used_bytes, engines_own + 59 * 128);
}

TEST_F(FakeCuda, HoldsAPartBesideAnotherProgramAndNoticesWhenThatEnds) {
  const OwnedDataset large({.cache_rows = 13, .pages = 1021, .parents = 4});
  const auto engine = open();
  const std::uint64_t other_program = 8 * kib;
  fake_card().used_bytes += other_program;
  fake_card().memory_bytes = fake_card().used_bytes + 128 * kib;
  engine->allow_partial(false);
  EXPECT_THROW(load(*engine, large), DoesNotFit);
  EXPECT_EQ(fake_card().compilations, 0);

  engine->allow_partial(true);
  EXPECT_EQ(load(*engine, large).layout, Layout::partial);
  EXPECT_FALSE(engine->has_gained_room());
  fake_card().used_bytes -= other_program;
  EXPECT_TRUE(engine->has_gained_room());
  EXPECT_EQ(load(*engine, large).layout, Layout::single);
  EXPECT_FALSE(engine->has_gained_room());
}

TEST_F(FakeCuda, CompilesAKernelOnlyOnce) {
  load(*open(), dataset);
  load(*open(), dataset);
  EXPECT_EQ(fake_card().compilations, 2);  // One builds and one searches.
}

TEST_F(FakeCuda, ASecondCardTakesAPeriodsKernelFromTheFirst) {
  load(*open(), dataset, "kawpow", 300);
  const int compilations = fake_card().compilations;
  load(*open(), dataset, "kawpow", 300);
  EXPECT_EQ(fake_card().compilations, compilations);
}

TEST_F(FakeCuda, ACancelledBatchCountsEachHashThatItMadeAndTheNextRunsWhole) {
  const auto engine = open();
  load(*engine, dataset);
  fake_card().before_launch = [&] { engine->cancel(); };
  const BatchResult cut = search(*engine, every_hash(9, 1 << 30));
  ASSERT_THAT(cut.batch.nonces.count, testing::AllOf(testing::Gt(0), testing::Le(256)));
  EXPECT_EQ(cut.solutions, reference_search(dataset, cut.batch));

  fake_card().before_launch = [] {};
  for (std::size_t slot = 0; slot < Engine::max_in_flight; ++slot) {
    EXPECT_EQ(search(*engine, every_hash(0, 200)).solutions.size(), 200);
  }
}

TEST_F(FakeCuda, ACardThatDrivesADisplayOrHasABatchSizeGetsNoLongBatches) {
  const auto long_batch_size = [&](const Tuning& tuning) {
    return load(*open_engine({.backend = Backend::cuda}, 0, {.tuning = tuning}, {}), dataset)
        .long_batch_size;
  };
  EXPECT_GT(long_batch_size({64, 8}), 0);
  EXPECT_EQ(long_batch_size({64, 8, 256}), 0);
  fake_card().drives_display = true;
  EXPECT_EQ(long_batch_size({64, 8}), 0);
}

TEST_F(FakeCuda, TheNextBlocksTableTakesOneLaunchAndNoMemoryUntilItGrows) {
  const auto engine = open();
  const auto load_table = [&](std::uint32_t elements, std::uint32_t height) {
    load(*engine, OwnedDataset({.pages = 102, .elements = elements, .height = height}),
         "autolykos2");
  };
  load_table(405, 1);
  int launches = 0;
  fake_card().before_launch = [&] { ++launches; };
  fake_card().allocations = 0;
  load_table(405, 2);
  EXPECT_EQ(launches, 1);
  EXPECT_EQ(fake_card().allocations, 0);
  load_table(407, 3);
  EXPECT_GT(launches, 2);
  EXPECT_EQ(fake_card().allocations, 1);
}

TEST_F(FakeCuda, ATableBesideASearchTakesOneGroupAtATimeUntilItIsHurried) {
  const auto engine = open();
  const auto table_at = [](std::uint32_t height) {
    return OwnedDataset({.pages = 2500, .elements = 9999, .height = height});
  };
  load(*engine, table_at(1), "autolykos2");
  const std::stop_source hurry;
  EXPECT_FALSE(engine->build_beside_search(algorithm_named("ethash"), hurry.get_token()));
  ASSERT_TRUE(engine->build_beside_search(algorithm_named("autolykos2"), hurry.get_token()));
  std::vector<unsigned> threads;
  fake_card().before_launch = [&] {
    threads.push_back(fake_card().launched_threads);
    hurry.request_stop();
  };
  load(*engine, table_at(2), "autolykos2");
  EXPECT_THAT(threads, ElementsAre(128, testing::Gt(512)));
  for (std::uint32_t index = 4090; index < 4100; ++index) {  // Where the launches meet.
    EXPECT_EQ(engine->read_item(index), autolykos_item(table_at(2).light(), index)) << index;
  }
}

TEST_F(FakeCuda, ACardThatDrivesADisplayBuildsNoTableBesideASearch) {
  fake_card().drives_display = true;
  EXPECT_FALSE(open()->build_beside_search(algorithm_named("autolykos2"), {}));
}

TEST_F(FakeCuda, RefusesRoutingWithoutACooperativeLaunch) {
  fake_card().can_cooperate = false;
  const auto engine = open_engine({.backend = Backend::cuda}, 0, {.layout = Layout::routed}, {});
  EXPECT_THAT([&] { load(*engine, dataset); },
              ThrowsMessage<DoesNotFit>(HasSubstr("cooperative launch")));
}

TEST_F(FakeCuda, ARoutedSearchEndsWithAnErrorWhenAWorkGroupNeverRuns) {
  auto runtime = std::make_unique<TamperedRuntime>(open_runtime(Backend::cuda, true));
  runtime->before_compiling = [](gpu::Source& source) {
    const std::size_t timeout = source.text.find("(1u << 23)");
    if (timeout != std::string::npos) source.text.replace(timeout, 10, "100");
  };
  fake_card().lost_blocks = 1;
  const auto engine =
      gpu::make_engine(std::move(runtime), {.layout = Layout::routed, .tuning = {64, 8, 256}}, {});
  EXPECT_THAT([&] { load(*engine, dataset); }, ThrowsMessage<DeviceError>(HasSubstr("stalled")));
}

TEST_F(FakeCuda, KawpowHoldsWithEightCopiesOfItsTableInGroupsThatGoRound) {
  const auto engine =
      open_engine({.backend = Backend::cuda}, 0, {.tuning = {.batch_size = 256}}, {});
  EXPECT_EQ(load(*engine, dataset, "kawpow").tuning.group_size, 640);
  // The card has 4 multiprocessors, so the last 140 nonces are a second round's.
  Batch batch = every_hash(0, 2700, "kawpow");
  batch.work.target = Target::one_in(20);
  std::vector<Solution> found = search(*engine, batch).solutions;
  std::erase_if(found, [](const Solution& solution) { return solution.nonce < 2500; });
  EXPECT_THAT(found, testing::SizeIs(testing::Gt(3)));
  EXPECT_EQ(found, reference_search(dataset, {batch.work, {2500, 200}}, "kawpow"));
}

TEST_F(FakeCuda, OctopusHoldsOnMatrixUnits) {
  auto runtime = std::make_unique<TamperedRuntime>(open_runtime(Backend::cuda, true));
  bool uses_matrix_units = false;
  runtime->before_compiling = [&](gpu::Source& source) {
    if (source.entry == "search")
      uses_matrix_units = source.text.find("mma.sync") != std::string::npos;
  };
  const auto engine = gpu::make_engine(std::move(runtime), {.tuning = {.batch_size = 32}}, {});
  EXPECT_EQ(load(*engine, dataset, "octopus").code_path, gpu::nvidia_warp_memory.name);
  EXPECT_TRUE(uses_matrix_units);
  const Batch batch = every_hash(77, 140, "octopus");
  EXPECT_EQ(search(*engine, batch).solutions, reference_search(dataset, batch, "octopus"));
}

TEST_F(FakeCuda, AsksTheDriverWhetherABatchHasEndedOnlyIfItCannotMarkTheEnd) {
  const auto engine = open();
  load(*engine, dataset);
  const Batch batch = every_hash(0, 3);
  for (const bool can_mark : {true, false}) {
    fake_card().can_write_values = can_mark;
    fake_card().stream_queries = 0;
    EXPECT_EQ(search(*engine, batch).solutions, reference_search(dataset, batch));
    EXPECT_EQ(fake_card().stream_queries == 0, can_mark);
  }
}

TEST_F(FakeCuda, SeesAnEndAtOnceWhenTheDriverRefusesToMarkIt) {
  fake_card().can_write_values = false;
  const auto runtime = open_runtime(Backend::cuda, true);
  const auto kernel = runtime->compile(
      {.text = "extern \"C\" __global__ void idle() {}", .entry = "idle", .group_size = 32});
  const auto stream = runtime->open_stream();
  stream->launch(*kernel, 32, {});
  EXPECT_TRUE(stream->has_ended());
}

TEST_F(FakeCuda, NamesAFault) {
  const auto engine = open();
  load(*engine, dataset);
  fake_card().has_faulted = true;
  EXPECT_THAT([&] { search(*engine, {.nonces = {0, 1}}); },
              ThrowsMessage<DeviceError>(HasSubstr("run a kernel: CUDA_ERROR_ILLEGAL_ADDRESS")));
}

}  // namespace
}  // namespace dagmine::test
