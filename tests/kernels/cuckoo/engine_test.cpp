// Tiny graphs run the code of full-size ones. Small limits give them slices, lean rounds and a
// second level of the sort.
#include <gmock/gmock.h>

#include "base/clock.h"
#include "kernels/algo/cuckoo/gpu_trimmer.h"
#include "kernels/algo/cuckoo/graph_engine.h"
#include "kernels/backends/backends.h"
#include "tests/kernels/gpu/runtimes.h"
#include "tests/support/cuckoo_vectors.h"
#include "tests/support/owned_dataset.h"
#include "tests/support/print.h"

namespace dagmine::cuckoo {
namespace {

using namespace test;
using testing::HasSubstr;

const Progress quiet = [](std::string_view, double) {};

struct Way {
  std::string name;
  Backend backend;
  bool is_gpu = false;
  std::uint64_t room_bytes = 0;
  std::string in_plan;
  bool has_small_marks = false;
  std::uint64_t slab_bytes = 0;
};

void PrintTo(const Way& way, std::ostream* out) {
  *out << way.name;
}

const Algorithm& tiny_of(const nlohmann::json& range) {
  return algorithm_named(range.at("graph").get<std::string>() + "-tiny");
}

BatchResult search(Engine& engine, const Batch& batch) {
  engine.submit(batch);
  return engine.collect();
}

class CuckooEngine : public testing::TestWithParam<Way> {
 protected:
  void SetUp() override {
    if (!reference_file("vectors")) GTEST_SKIP() << no_reference_data;
    file = read_vector_file("cuckoo");
    const Way& way = GetParam();
    const EngineOptions options{
        .chunk_bytes = way.slab_bytes, .max_dataset_bytes = way.room_bytes, .cpu_threads = 2};
    if (way.backend == Backend::cpu) {
      engine = open_engine({}, 0, options, {});
      return;
    }
    runtime = open_runtime(way.backend, way.is_gpu);
    if (!runtime) GTEST_SKIP() << "skipped: there is no such device";
    const auto open = [this, options](const Graph& graph) {
      PlanRequest request = request_for(*runtime, graph, options);
      request.compute_units = 2;  // The plan must not depend on the machine.
      if (GetParam().has_small_marks) {
        request.shapes.mark_bytes = 2048;
        request.shapes.way_bits = 3;
      }
      Plan plan = plan_trimming(request);
      spoil(plan);
      return make_gpu_trimmer(*runtime, request, std::move(plan));
    };
    engine = make_graph_engine(open, /*is_gpu=*/true);
  }

  nlohmann::json file;
  std::function<void(Plan&)> spoil = [](Plan&) {};
  std::unique_ptr<gpu::Runtime> runtime;
  std::unique_ptr<Engine> engine;
};

TEST_P(CuckooEngine, FindsExactlyTheCyclesOfTheRanges) {
  for (const auto& range : file.at("ranges")) {
    EXPECT_THAT(engine->load(tiny_of(range), {}, 0, quiet).layout_reason,
                testing::ContainsRegex(GetParam().in_plan));
    const BatchResult result =
        search(*engine, {work_of(range), {hex_in(range.at("first_nonce")), range.at("count")}});
    EXPECT_EQ(result.solutions, solutions_of(range));
    EXPECT_EQ(result.batch.nonces.count, range.at("count"));
    EXPECT_EQ(result.dropped_edges, 0);
  }
}

std::vector<Way> ways_on(const std::string& name, Backend backend, bool is_gpu) {
  return {{name + "_whole", backend, is_gpu, 0, "2 slabs.* one level.* 0 of them lean"},
          {name + "_slices", backend, is_gpu, 0, "[3-9] slabs.* two levels.* 0 of them lean", true,
           3 * mib},
          {name + "_lean", backend, is_gpu, 2 * mib, " [2-9] of them lean", true}};
}

const std::vector<Way> on_the_cpu{{"cpu_list", Backend::cpu, false, 0, "^0 lean rounds"},
                                  {"cpu_lean", Backend::cpu, false, 2 * mib, "^[2-9] lean rounds"}};
const auto name_of = [](const auto& test) { return test.param.name; };

INSTANTIATE_TEST_SUITE_P(Cpu, CuckooEngine, testing::ValuesIn(on_the_cpu), name_of);
INSTANTIATE_TEST_SUITE_P(OnHost, CuckooEngine,
                         testing::ValuesIn(ways_on("opencl", Backend::opencl, false)), name_of);
INSTANTIATE_TEST_SUITE_P(GpuCuda, CuckooEngine,
                         testing::ValuesIn(ways_on("cuda", Backend::cuda, true)), name_of);
INSTANTIATE_TEST_SUITE_P(GpuOpencl, CuckooEngine,
                         testing::ValuesIn(ways_on("opencl", Backend::opencl, true)), name_of);

class CuckooSearch : public CuckooEngine {};

TEST_P(CuckooSearch, GivesOnlyProofsThatMeetTheTargetAndForgetsAnAbandonedGraph) {
  const auto& range = file.at("ranges").at(0);
  engine->load(tiny_of(range), {}, 0, quiet);
  const std::vector<Solution> all = solutions_of(range);
  const auto pair = std::ranges::adjacent_find(all, {}, &Solution::nonce);
  Batch batch{work_of(range), {pair->nonce, 1}};

  engine->submit(batch);
  engine->submit(batch);
  engine->abandon();
  for (int i = 0; i < 2; ++i) EXPECT_EQ(engine->collect().batch.nonces.count, 0);
  EXPECT_THAT(search(*engine, batch).solutions, testing::ElementsAre(pair[0], pair[1]));
  batch.work.target = {pair->final_hash};
  EXPECT_THAT(search(*engine, batch).solutions, testing::ElementsAre(pair[0]));
}

INSTANTIATE_TEST_SUITE_P(Cpu, CuckooSearch, testing::Values(on_the_cpu[0]), name_of);
INSTANTIATE_TEST_SUITE_P(OnHost, CuckooSearch,
                         testing::Values(ways_on("opencl", Backend::opencl, false)[0]), name_of);
INSTANTIATE_TEST_SUITE_P(Gpu, CuckooSearch,
                         testing::Values(ways_on("cuda", Backend::cuda, true)[0]), name_of);

class CuckooLosses : public CuckooEngine {};

TEST_P(CuckooLosses, EachEdgeThatAFullBucketDropsIsCountedAndFailsTheSelfTest) {
  const Algorithm& algorithm = algorithm_named("cuckatoo-tiny");
  const Graph graph = graph_of(algorithm);
  const PlanRequest request = request_for(*runtime, graph, {});
  // Every bucket overflows, and then holds just its room.
  spoil = [](Plan& plan) { plan.steps.front().to.room = 16; };
  Plan plan = plan_trimming(request);
  spoil(plan);
  const std::uint64_t held = 16 << plan.steps.front().to.bits;
  const auto trimmer = make_gpu_trimmer(*runtime, request, plan);
  trimmer->time_stages({1, 2, 3, 4});
  EXPECT_EQ(trimmer->survivors().dropped, graph.edges() - held);
  EXPECT_THROW(engine->load(algorithm, {}, 0, quiet), SelfTestFailed);
}

TEST_P(CuckooLosses, MemoryThatTheDriverRefusesGivesASmallerPlan) {
  TamperedRuntime stingy(std::move(runtime));
  stingy.before_allocating = [](std::uint64_t size_bytes) {
    if (size_bytes > 3 * mib) throw OutOfMemory("no");
  };
  EXPECT_THAT(open_gpu_trimmer(stingy, {false, 19}, {})->report().layout_reason,
              HasSubstr("3 slabs"));
}

INSTANTIATE_TEST_SUITE_P(OnHost, CuckooLosses,
                         testing::Values(ways_on("opencl", Backend::opencl, false)[0]), name_of);

class CuckooStages : public CuckooEngine {};

TEST_P(CuckooStages, NameEachRoundOnceAlsoAfterLeanOnes) {
  PlanRequest request = request_for(*runtime, {false, 19}, {.max_dataset_bytes = 1600 * kib});
  request.compute_units = 2;
  request.shapes.mark_bytes = 16 * kib;
  const Plan plan = plan_trimming(request);
  ASSERT_THAT(plan.text(), HasSubstr("14 rounds, 5 of them lean"));
  const auto stages = make_gpu_trimmer(*runtime, request, plan)->time_stages({1, 2, 3, 4});
  std::vector<std::string> names(stages.size());
  std::ranges::transform(stages, names.begin(), &StageTime::name);
  EXPECT_THAT(names, testing::ElementsAre("round 1", "round 2", "round 3", "round 4", "round 5",
                                          "making edges", "rounds 6 to 8", "rounds 9 to 14"));
}

INSTANTIATE_TEST_SUITE_P(OnHost, CuckooStages,
                         testing::Values(ways_on("opencl", Backend::opencl, false)[0]), name_of);

class CuckooAtFullSize : public CuckooEngine {};

TEST_P(CuckooAtFullSize, FindsThePublishedProofsFromTheirHeaders) {
  int found = 0;
  for (const auto& proof : file.at("proofs")) {
    if (!has_chains_form(proof)) continue;
    const Algorithm algorithm = algorithm_of(proof);
    const std::uint64_t nonce = hex_in(proof.at("nonce"));
    engine->load(algorithm, {}, 0, quiet);
    const BatchResult result = search(*engine, {work_of(proof), {nonce, 1}});
    EXPECT_THAT(result.solutions,
                testing::Contains(solution_of(algorithm, nonce, proof.at("edges"))));
    EXPECT_EQ(result.dropped_edges, 0);
    ++found;
  }
  EXPECT_EQ(found, 4);
}

INSTANTIATE_TEST_SUITE_P(Gpu, CuckooAtFullSize,
                         testing::Values(Way{"cuda_in_7_gib", Backend::cuda, true, 7 * gib},
                                         Way{"opencl_in_7_gib", Backend::opencl, true, 7 * gib}),
                         name_of);

TEST(EngineSwitch, GoesFromADatasetToGraphsAndBack) {
  const auto engine = open_engine({}, 0, {.cpu_threads = 1}, {});
  const Algorithm& ethash = algorithm_named("ethash-tiny");
  const OwnedDataset dataset(dataset_of(ethash, {}));
  for (int turn = 0; turn < 2; ++turn) {
    engine->load(ethash, dataset.light(), 0, quiet);
    const Batch batch{{.target = Target::easiest()}, {5, 1}};
    EXPECT_THAT(search(*engine, batch).solutions,
                testing::ElementsAre(reference_solution(ethash, dataset.light(), batch.work, 5)));
    EXPECT_THAT(engine->load(algorithm_named("cuckaroo-tiny"), {}, 0, quiet).layout_reason,
                HasSubstr("a list"));
  }
}

}  // namespace
}  // namespace dagmine::cuckoo
