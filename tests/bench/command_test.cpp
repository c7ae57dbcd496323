// The real program, with its worker, on the CPU.
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/temp_folder.h"

namespace dagmine {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::StartsWith;

std::string content_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

class BenchCommand : public testing::Test {
 protected:
  void TearDown() override {
    if (log_ == nullptr) return;
    kill(pid_, SIGKILL);
    pclose(log_);
  }

  /// In the test's folder, with standard output in the file "out".
  void start(const std::string& flags) {
    const std::string command = "cd '" + folder_.path().string() + "' && echo $$ && exec '" +
                                DAGMINE_PROGRAM "' bench --cache-dir cache --cpu-threads 1 " +
                                flags + " 2>&1 >out";
    log_ = popen(command.c_str(), "r");
    pid_ = std::stoi(next_line());
    said_.clear();
  }

  /// False if the log ends first.
  bool await_line_with(const std::string& part) {
    for (std::string line = next_line(); !line.empty(); line = next_line()) {
      if (line.find(part) != std::string::npos) return true;
    }
    return false;
  }

  int finish() {
    while (!next_line().empty()) continue;
    const int status = pclose(std::exchange(log_, nullptr));
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  int run(const std::string& flags) {
    start(flags);
    return finish();
  }

  /// The running program's only child.
  [[nodiscard]] pid_t worker() const {
    for (const auto& process : std::filesystem::directory_iterator("/proc")) {
      const std::string status = content_of(process.path() / "status");
      if (status.find("\nPPid:\t" + std::to_string(pid_) + "\n") == std::string::npos) continue;
      return std::stoi(process.path().filename());
    }
    throw std::runtime_error("the program has no worker");
  }

  [[nodiscard]] std::string file(const char* name) const {
    return content_of(folder_.path() / name);
  }
  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] const std::string& said() const { return said_; }

 private:
  std::string next_line() {
    std::array<char, 4096> line{};
    if (std::fgets(line.data(), line.size(), log_) == nullptr) return {};
    said_ += line.data();
    return line.data();
  }

  test::TempFolder folder_;
  std::FILE* log_ = nullptr;
  pid_t pid_ = 0;
  std::string said_;
};

TEST_F(BenchCommand, MeasuresWritesEveryReportAndMakesThemAgainOffline) {
  ASSERT_EQ(run("--backend cpu -a ethash-tiny --epoch 0 --sizes 256K,2M --seconds 0.02 "
                "--json a.json --csv a.csv --html a.html --svg a.svg"),
            0)
      << said();
  const json points = json::parse(file("a.json"))["points"];
  ASSERT_EQ(points.size(), 3U);
  EXPECT_EQ(points[0]["dag_bytes"], 256 * 1024);
  EXPECT_EQ(points[1]["epoch"], 0);
  for (const json& point : points) {
    for (const char* field : {"layout", "group_size", "spread"}) EXPECT_TRUE(point.contains(field));
    for (const char* field : {"hashrate", "ceiling", "build_seconds"}) EXPECT_GT(point[field], 0);
    EXPECT_EQ(point["device"], "cpu:0");
    EXPECT_EQ(point["backend"], "cpu");
    EXPECT_EQ(point["algorithm"], "ethash-tiny");
    EXPECT_EQ(point["bandwidth"], point["hashrate"].get<double>() * 8192);
    EXPECT_EQ(point["verified"], true);
  }
  EXPECT_THAT(file("out"), HasSubstr("epoch 0"));
  EXPECT_THAT(file("a.csv"), HasSubstr("\n0.25,"));
  EXPECT_THAT(file("a.html"), StartsWith("<!doctype html>"));

  ASSERT_EQ(run("--no-measure --compare a.json --svg b.svg"), 0) << said();
  EXPECT_THAT(file("b.svg"), StartsWith("<svg"));
  EXPECT_EQ(file("b.svg"), file("a.svg"));
  ASSERT_EQ(run("--no-measure --compare a.json a.csv --json -"), 0) << said();
  EXPECT_EQ(json::parse(file("out"))["points"].size(), 6U);
}

TEST_F(BenchCommand, RecordsKawpowsPeriodsAndGivesFishhashItsOneDataset) {
  ASSERT_EQ(run("--backend cpu -a kawpow-tiny,fishhash-tiny --epoch 2 --seconds 0.02 "
                "--json a.json"),
            0)
      << said();
  const json points = json::parse(file("a.json"))["points"];
  ASSERT_EQ(points.size(), 2U);
  EXPECT_EQ(points[0]["first_period"], 5000);
  EXPECT_EQ(points[0]["period_hashrates"].size(), 12U);
  EXPECT_EQ(points[0]["bandwidth"], points[0]["hashrate"].get<double>() * 16384);
  EXPECT_EQ(points[1]["epoch"], 0);
  EXPECT_EQ(points[1]["verified"], true);
  EXPECT_FALSE(points[1].contains("period_hashrates"));

  ASSERT_EQ(run("--no-measure --compare a.json --json -"), 0) << said();
  EXPECT_EQ(json::parse(file("out"))["points"][0]["period_hashrates"],
            points[0]["period_hashrates"]);
}

TEST_F(BenchCommand, ACrashCostsOnePointAndCtrlCKeepsTheRest) {
  start("--backend cpu --sizes 64K:200M:64K --seconds 0.1 --json a.json");
  ASSERT_TRUE(await_line_with("H/s")) << said();
  kill(worker(), SIGKILL);
  ASSERT_TRUE(await_line_with("skipped")) << said();
  ASSERT_TRUE(await_line_with("H/s")) << said();
  kill(pid(), SIGINT);
  ASSERT_EQ(finish(), 0) << said();

  const json results = json::parse(file("a.json"));
  EXPECT_EQ(results["interrupted"], true);
  std::vector<std::string> reasons;
  for (const json& point : results["points"]) {
    if (point.contains("skipped")) reasons.push_back(point["skipped"]);
  }
  EXPECT_THAT(reasons, testing::ElementsAre(HasSubstr("killed by signal 9")));
  EXPECT_EQ(results["points"].back()["verified"], true);
}

TEST_F(BenchCommand, RefusesMistakesBeforeItMeasures) {
  for (const auto& [flags, cause] : {std::pair{"--sizes 300G", "--sizes: \"300G\" is above"},
                                     {"--group-sizes 64,100", "--group-sizes: the group size must"},
                                     {"--hashes-in-flight 3", "--hashes-in-flight: hashes in"},
                                     {"--seconds 0", "--seconds:"},
                                     {"--epoch 4096", "--epoch:"},
                                     {"--coin mewc --epoch 1024", "past the last epoch of meowpow"},
                                     {"--coin btc", "--coin:"},
                                     {"--csv gone/a.csv", "--csv: cannot write"},
                                     {"--csv a --compare ./a", "already named by another flag"},
                                     {"--compare gone.csv", "--compare: gone.csv: No such file"},
                                     {"--no-measure", "needs --compare"}}) {
    EXPECT_EQ(run(flags), 2) << flags;
    EXPECT_THAT(said(), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace dagmine
