#include <gmock/gmock.h>

#include "base/units.h"
#include "kernels/algo/cuckoo/gpu_plan.h"

namespace dagmine::cuckoo {
namespace {

using testing::HasSubstr;

constexpr Graph cuckaroo29{true, 29};
constexpr Graph cuckatoo32{false, 32};

PlanRequest card(const Graph& graph, double room_gib, std::uint64_t local_kib = 48,
                 std::uint64_t max_slab_bytes = UINT64_MAX / 64) {
  return {graph, shapes_for(graph, local_kib * kib, local_kib == 32 ? 256 : 1024), 46,
          static_cast<std::uint64_t>(room_gib * gib), max_slab_bytes};
}

void expect_within_its_buffers(const Plan& plan) {
  for (const Step& step : plan.steps) {
    for (const Buckets& buckets : {step.from, step.to}) {
      const std::uint64_t room =
          buckets.slab == plan.slabs ? plan.survivor_room : plan.slab_bytes / sizeof(Ends);
      ASSERT_LE(buckets.slab, plan.slabs);
      ASSERT_LE(std::uint64_t{buckets.room} << buckets.bits, room);
      ASSERT_LE(buckets.sizes + (1U << buckets.bits), plan.counter_words);
    }
    ASSERT_TRUE(step.from.room == 0 || step.to.room == 0 || step.from.slab != step.to.slab);
  }
}

TEST(CuckooPlan, NeedsAboutTheLeastMemoryThatTheAlgorithmStates) {
  for (const char* name : {"cuckaroo29", "cuckatoo31", "cuckatoo32"}) {
    SCOPED_TRACE(name);
    const Algorithm& algorithm = algorithm_named(name);
    const double least_gib = static_cast<double>(algorithm.least_graph_bytes()) / gib;
    EXPECT_THROW(plan_trimming(card(graph_of(algorithm), 0.9 * least_gib, 48)), DoesNotFit);
    EXPECT_NO_THROW(plan_trimming(card(graph_of(algorithm), 1.25 * least_gib, 48)));
  }
}

TEST(CuckooPlan, BothGraphsFitAn8GbCardUnderOpenclsCapOnABuffer) {
  for (const Graph& graph : {cuckaroo29, cuckatoo32}) {
    for (const std::uint64_t local_kib : {32, 48, 99}) {
      const PlanRequest request = card(graph, 7.25, local_kib, 2000 * mib);
      const Plan plan = plan_trimming(request);
      SCOPED_TRACE(plan.text());
      EXPECT_LE(plan.total_bytes(), request.room_bytes);
      EXPECT_LE(plan.slab_bytes, request.max_slab_bytes);
      // Its edges take 4 GiB, and Cuckatoo's 32.
      EXPECT_EQ(plan.lean_rounds == 0, graph.is_cuckaroo);
      expect_within_its_buffers(plan);
      for (const Step& step : plan.steps) {
        const std::uint32_t sorted = step.kernel == KernelKind::split ? step.from.bits : 0;
        ASSERT_LE(step.to.bits - sorted, request.shapes.way_bits);
      }
    }
  }
}

TEST(CuckooPlan, ALargerCardIsUsedForSpeed) {
  Plan smaller = plan_trimming(card(cuckatoo32, 7.5));
  for (const double room_gib : {15, 23, 78}) {
    const Plan larger = plan_trimming(card(cuckatoo32, room_gib));
    EXPECT_LE(larger.lean_rounds, smaller.lean_rounds) << larger.text();
    EXPECT_LT(larger.cost, smaller.cost);
    smaller = larger;
  }
  EXPECT_EQ(smaller.lean_rounds, 0);
}

TEST(CuckooPlan, OnlyAHoppersLocalMemorySortsCuckarooInOneLevel) {
  EXPECT_THAT(plan_trimming(card(cuckaroo29, 78, 227)).text(),
              HasSubstr("1024 buckets in one level"));
  EXPECT_THAT(plan_trimming(card(cuckaroo29, 78, 48)).text(),
              HasSubstr("4096 buckets in two levels"));
}

TEST(CuckooPlan, ACardThatIsTooSmallIsToldWhatWouldDo) {
  std::string refusal;
  try {
    plan_trimming(card(cuckatoo32, 1.5));
  } catch (const DoesNotFit& error) {
    refusal = error.what();
  }
  ASSERT_THAT(refusal, testing::MatchesRegex("its graphs need [0-9.]+ GiB, but only 1.5 GiB .*"));
  const double needed_gib = std::stod(refusal.substr(refusal.find("need ") + 5));
  EXPECT_NO_THROW(plan_trimming(card(cuckatoo32, needed_gib + 0.01)));
  EXPECT_THROW(plan_trimming(card(cuckatoo32, needed_gib * 0.9)), DoesNotFit);
  EXPECT_THAT([] { plan_trimming(card(cuckaroo29, 8, 48, mib)); },
              testing::ThrowsMessage<DoesNotFit>(HasSubstr("--chunk")));
}

}  // namespace
}  // namespace dagmine::cuckoo
