#include "miner/bench/reports.h"

#include <gmock/gmock.h>

#include "miner/bench/dagsim.h"
#include "miner/bench/plot.h"
#include "miner/bench/sizes.h"
#include "miner/bench/tables.h"
#include "tests/bench/curves.h"

namespace dagmine::bench::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Results cliff_results() {
  return {.series = {series_of(parse_sizes("1G,4G,32G,64G,72G,88G,136G"), h200)}};
}

TEST(Csv, StartsWithDagsimsColumnsInOurUnits) {
  const Results results{
      .series = {series_of({1536 * mib}, [](auto size) { return point_at(size, 125e6); })}};
  const std::string csv = to_csv(results);
  EXPECT_THAT(csv, StartsWith("DAG size (MB),Bandwidth (GB/s),Hashrate (MH/s),"));
  EXPECT_THAT(csv, HasSubstr("\n1536,1024,125,cuda:0,Card,cuda,ethash,single,auto,"));
  EXPECT_EQ(read_dagsim(csv).at(0).hashrate, 125e6);
}

TEST(Csv, NamesStayText) {
  Results results = cliff_results();
  for (const auto& [name, cell] : {std::pair{"=1+1", ",'=1+1,"},
                                   {" @SUM(A1)", ",\"' @SUM(A1)\","},
                                   {"a,\"b\"", R"(,"a,""b""",)"},
                                   {"a;=1+1", ",\"a; =1+1\","}}) {
    results.series[0].device.name = name;
    EXPECT_THAT(to_csv(results), HasSubstr(cell));
  }
}

TEST(Html, TextFromADeviceOrAFileStaysText) {
  const std::string markup = "<x y='\"'>&";
  Results results = cliff_results();
  Series& series = results.series[0];
  series.origin = {markup, markup, markup};
  series.device = {markup, markup, markup, markup, markup, markup};
  series.algorithm = markup;
  series.points[0].layout = series.points[0].layout_reason = markup;
  series.points[0].throttled = {markup};
  series.add({.dag_bytes = 200 * gib, .skipped = markup});
  results.series.push_back(series);
  results.series[1].layout = markup;
  for (const std::string& page : {to_html(results, today), plot(results)}) {
    EXPECT_THAT(page, Not(HasSubstr("<x")));
    EXPECT_THAT(page, HasSubstr("&#60;x y=&#39;&#34;&#39;&#62;&#38;"));
  }
}

TEST(Html, IsSelfContainedAndMarksTheKneeAndTheCeiling) {
  const std::string page = to_html(cliff_results(), today);
  EXPECT_THAT(page, Not(ContainsRegex("<script|<link|src=|url\\(|href='[^#]")));
  EXPECT_THAT(page, HasSubstr("knee: 64 GiB"));
  EXPECT_THAT(page, ContainsRegex("class='ceiling' points='[0-9]"));
}

TEST(Reports, HoldNoBrokenNumberForOnePointOrNone) {
  const auto skipped = [](std::uint64_t size) { return Point{.dag_bytes = size, .skipped = "x"}; };
  for (const Results& results : {Results{}, Results{.series = {series_of({gib}, h100)}},
                                 Results{.series = {series_of({gib}, skipped)}}}) {
    EXPECT_THAT(to_html(results, today) + to_text(results, today) + to_csv(results),
                Not(ContainsRegex("[^a-z](nan|inf)[^a-z]")));
  }
}

TEST(Text, ShowsPointsChartVerdictAndCoins) {
  const std::string text = to_text(cliff_results(), today);
  EXPECT_THAT(text, ContainsRegex("4 GiB +529.7 +4339 +[0-9]+ +96.0% +699 +757.8 +power cap\n"));
  EXPECT_THAT(text, ContainsRegex("\\+-{53}\\^-{10}\n"));  // 6 of the axis's 7.09 doublings.
  EXPECT_THAT(text, HasSubstr("TLB cliff past 64 GiB."));
  EXPECT_THAT(text, ContainsRegex("Ethereum Classic +etchash +4.38 GiB +529.7 MH/s +100\\+ years"));
}

TEST(Reports, ShowACardsCoinsOnceEvenIfItsFirstLayoutWasRefused) {
  const Series ran = series_of({gib}, h100);
  const Series refused =
      series_of({gib}, [](std::uint64_t size) { return Point{.dag_bytes = size, .skipped = "x"}; });
  const Results results{.series = {refused, ran, ran}};
  for (const std::string& report : {to_text(results, today), to_html(results, today)}) {
    EXPECT_THAT(report, HasSubstr("Ravencoin"));
    EXPECT_EQ(report.find("Ravencoin"), report.rfind("Ravencoin"));
  }
}

TEST(Tables, SetLaunchShapesAndBackEndsSideBySide) {
  Results results{.series = {series_of({}, h100),
                             series_of({2 * gib}, [](auto size) { return point_at(size, 7e6); })}};
  results.series[1].device = {.id = "cpu:0", .backend = "cpu", .name = "Chip"};
  Series& card = results.series[0];
  card.add({.dag_bytes = gib, .group_size = 64, .hashes_in_flight = 4, .hashrate = 10e6});
  card.add({.dag_bytes = gib, .group_size = 256, .hashes_in_flight = 4, .hashrate = 30e6});
  card.add({.dag_bytes = gib, .group_size = 256, .hashes_in_flight = 8, .skipped = "x"});
  EXPECT_THAT(groups_table(results).rows,
              ElementsAre(ElementsAre("Card", "1 GiB", "4", "10.00", "30.00"),
                          ElementsAre("Card", "1 GiB", "8", "", "skipped")));
  EXPECT_THAT(sizes_table(results).rows,
              ElementsAre(ElementsAre("1 GiB", "30.00", ""), ElementsAre("2 GiB", "", "7.000")));
}

}  // namespace
}  // namespace dagmine::bench::test
