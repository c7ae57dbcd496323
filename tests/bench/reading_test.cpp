#include <gmock/gmock.h>

#include "miner/bench/dagsim.h"
#include "miner/bench/diagnosis.h"
#include "miner/bench/files.h"
#include "miner/bench/results_json.h"
#include "tests/bench/curves.h"
#include "tests/support/reference_data.h"
#include "tests/support/temp_folder.h"

namespace dagmine::bench::test {
namespace {

using dagmine::test::TempFolder;
using testing::HasSubstr;
using testing::ThrowsMessage;

void expect_the_two_rows(const std::vector<Point>& points) {
  ASSERT_EQ(points.size(), 2U);
  EXPECT_EQ(points[0].dag_bytes, 896 * mib);
  EXPECT_DOUBLE_EQ(points[0].hashrate, 20.125e6);
  EXPECT_EQ(points[1].dag_bytes, 1024 * mib);
  EXPECT_DOUBLE_EQ(points[1].hashrate, 10.5e6);
  EXPECT_DOUBLE_EQ(points[1].bandwidth, 10.5e6 * 8192);
}

TEST(Dagsim, ReadsATableHoweverItWasSaved) {
  for (const char* text : {
           "DAG size (MB)\tBandwidth (GB/s)\tHashrate "
           "(MH/s)\n896\t153,5\t20,125\n1.024\t80\t10,5\n",
           "DAG size (MB) Bandwidth (GB/s) Hashrate (MH/s)\n896 153.5 20.125\n1,024  80 10.5",
           "DAG size (MB),Bandwidth (GB/s),Hashrate (MH/s)\r896,153.5,20.125\r\"1,024\",80,10.5\r",
           "sep=;\r\nMy card: size, hashes\r\n\r\nDAG size (MB);Bandwidth;Hashrate;\r\n"
           "896;153,5;20,125;\r\n;;\r\n1 024;80;10,5;\r\nAverage;116;15,3\r\nSaved in 2015\r\n",
           "DAG size\tBandwidth\tHashrate\n896\t153.5\t20.125\n1\u00a0024\t80\t1.05E+01\n",
           ",Hashrate (kH/s),DAG size (MB)\n,20125,896\n,10500,1'024\n",
           "Group size;Hashes per joule;Hashrate (H/s);DAG size (KiB)\n"
           "128;700;20125000;917504\n256;400;10500000;1048576\n",
           "896\t153.5\t20.125\n1024\t80\t10.5\n",
       }) {
    SCOPED_TRACE(text);
    expect_the_two_rows(read_dagsim(text));
  }
}

TEST(Dagsim, SaysWhyAFileCannotBeRead) {
  const std::string tabs = "DAG size (MB)\tBandwidth (GB/s)\tHashrate (MH/s)\n";
  const std::string commas = "DAG size (MB),Bandwidth (GB/s),Hashrate (MH/s)\n";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {tabs + "128\t231,362\t30,325\n", "line 2: \"30,325\" is ambiguous"},
           {commas + "128,231,362,30,3251\n", "line 2: it has 5 fields under 3 titles"},
           {tabs + "128\t1\t30,3251\n256\t1\t30.2683\n", "line 3: \"30.2683\" is not a hashrate"},
           {tabs + "128\t1\t30.5\n128\t1\t20.5\n", "line 3: the size 128 comes twice"},
           {tabs + "128\t1\tfast\n", "line 2: \"fast\" is not a hashrate"},
           {tabs + "128\t1\t-3\n", "not a hashrate"},
           {tabs + "l28\t1\t30.5\n", "line 2: \"l28\" is not a size"},
           {tabs + "n/a\t1\t30.5\n", "line 2: \"n/a\" is not a size"},
           {tabs + "896\t1\t30,5\n1,024\t1\t30,5\n", "line 3: the size \"1,024\" is ambiguous"},
           {"DAG size Bandwidth Hashrate\nabout 128 1 30.5\n", "line 2: it has 4 fields"},
           {tabs + "999999\t1\t30.5\n", "not a size up to 256 GiB"},
           {tabs, "holds no rows"},
           {"", "holds no rows"}}) {
    EXPECT_THAT([input = text] { read_dagsim(input); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(cause)));
  }
}

TEST(Dagsim, BlamesMixedMarksOnlyWhereTheyAreTheCause) {
  const auto read = [](const std::string& rows) {
    return [rows] { read_dagsim("DAG size\tHashrate\n" + rows); };
  };
  EXPECT_THAT(read("128\t30,3251\n256\t30.2683\n"),
              ThrowsMessage<std::invalid_argument>(HasSubstr("mixes decimal points")));
  EXPECT_THAT(read("n/a\t30,3251\n"),
              ThrowsMessage<std::invalid_argument>(testing::EndsWith("a size up to 256 GiB")));
}

TEST(Dagsim, FindsTheKneeOfTheHd7970) {
  const auto path = dagmine::test::reference_file("samples/dagsim-hd7970.csv");
  if (!path) GTEST_SKIP() << dagmine::test::no_reference_data;
  const Series series = read_results(*path).at(0);
  ASSERT_EQ(series.points.size(), 16U);
  EXPECT_DOUBLE_EQ(series.points.back().hashrate, 14.2192e6);
  EXPECT_EQ(diagnose(series).cliff().value().knee_bytes, 1024 * mib);
}

TEST(Dagsim, CallsTheR9390TooNoisy) {
  const auto path = dagmine::test::reference_file("samples/dagsim-r9-390.csv");
  if (!path) GTEST_SKIP() << dagmine::test::no_reference_data;
  const Series series = read_results(*path).at(0);
  EXPECT_EQ(series.points.back().dag_bytes, 3968 * mib);
  EXPECT_EQ(diagnose(series).verdict, Verdict::noisy);
}

TEST(Files, ReadUtf16AndAByteOrderMark) {
  const std::u16string text = u"\ufeffDAG size\tHashrate\r\n896\t20,125\r\n1\u202f024\t10,5\r\n";
  std::string little;
  std::string big;
  for (const char16_t unit : text) {
    little += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
    big += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  }
  const TempFolder folder;
  for (const std::string& bytes :
       {little, big, std::string("\ufeff896;153,5;20,125\n1024;80;10,5")}) {
    write_report(folder.path() / "saved.txt", bytes);
    expect_the_two_rows(read_results(folder.path() / "saved.txt").at(0).points);
  }
}

TEST(Files, ErrorsNameTheFile) {
  const TempFolder folder;
  const auto message = [](const char* part) {
    return ThrowsMessage<std::invalid_argument>(HasSubstr(part));
  };
  EXPECT_THAT([&] { read_results(folder.path() / "gone"); }, message("gone: No such file"));
  EXPECT_THAT([&] { read_results(folder.path()); }, message("Is a directory"));
  EXPECT_THAT([] { read_results("/dev/zero"); }, message("limit of 32 MiB"));
  EXPECT_THAT([&] { check_writable(folder.path() / "gone/a.csv"); }, message("No such file"));
  EXPECT_THAT([&] { check_writable(folder.path()); }, message("name of a file"));
  EXPECT_THROW(write_report("/dev/full", "text"), std::runtime_error);
}

TEST(Json, GivesBackAllThatWasMeasured) {
  Series series = series_of({gib, 64 * gib, 72 * gib}, h200);
  series.origin = {.version = "0.1.0", .started = "2026-12-25T12:00:00Z"};
  series.device = {"cuda:1", "cuda", "Card \"Ü\"", "Maker", "580", "0000:01:00.0", true, 132, 9, 7};
  series.chunk_bytes = gib;
  series.add({4 * gib, 420,  "split", "why", 5,          "shuffle",  128,  8,
              99,      5e8,  0.001,   9,     {4e8, 6e8}, 7,          4e12, 5e12,
              0.25,    true, 700,     1700,  3200,       {"thermal"}});
  series.add({.dag_bytes = 200 * gib, .skipped = "no room", .does_not_fit = true});
  Series other = series;
  other.origin = {.source = "older.json", .version = "0.0.9"};
  other.device.driver = "550";

  const auto read = read_json(to_json({.series = {series, other}}, today), "new.json");
  series.origin.source = "new.json";
  EXPECT_TRUE(read == (std::vector{series, other}));
}

TEST(Json, NeedsOnlyThePointsAndIgnoresWhatItDoesNotKnow) {
  const auto read = read_json(R"({"points": [{"device": "a\u001b", "backend": "vulkan", "new": [],
      "layout": "folded", "dag_bytes": 1073741824, "hashrate": 5e6, "ceiling": null}]})",
                              "f");
  EXPECT_EQ(read.at(0).device.name, "a\\x1b");
  EXPECT_EQ(read.at(0).layout, "folded");
  EXPECT_EQ(read.at(0).points.at(0).hashrate, 5e6);
}

TEST(Json, SaysWhatIsWrong) {
  std::string endless = "[";
  for (int i = 0; i < 50'000; ++i) endless += "[{}],";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"points": [)", "not valid JSON"},
           {R"({"points": 3})", "no \"points\""},
           {R"([1])", "no \"points\""},
           {R"({"points": [3]})", "points[0]: \"dag_bytes\" must be"},
           {R"({"points": [{"dag_bytes": 1e9}]})", "needs a \"hashrate\""},
           {R"({"points": [{"dag_bytes": 1e9, "hashrate": "5"}]})", "\"hashrate\" has the wrong"},
           {R"({"points": [{"group_size": 1e12}]})", "\"group_size\" has the wrong"},
           {endless, "more than a result of 20000 points"},
           {std::string(100'000, '['), "nested too deeply"}}) {
    EXPECT_THAT([input = text] { read_json(input, "f"); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace dagmine::bench::test
