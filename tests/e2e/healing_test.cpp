// The daemon with cards that die, hang, overheat and lose their memory.
#include <gmock/gmock.h>

#include <csignal>
#include <fstream>

#include "tests/e2e/running_daemon.h"

namespace dagmine::test {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using testing::HasSubstr;

class Healing : public testing::Test {
 protected:
  void start(std::vector<std::string> environment, const std::string& flags = "--backend cpu") {
    daemon.emplace(DAGMINE_FAULTY_PROGRAM,
                   "-a ethash-tiny -u x --cpu-threads 1 -o " + eth_proxy_url(pool) + " " + flags,
                   std::move(environment));
  }

  [[nodiscard]] bool comes_to(const char* field, const json& value, std::size_t index = 0) const {
    return eventually([&] { return daemon->device(index)[field] == value; });
  }

  [[nodiscard]] bool earns_shares(std::size_t index = 0) const {
    if (!comes_to("state", "mining", index)) return false;
    const std::uint64_t goal = daemon->device(index)["shares"]["accepted"].get<std::uint64_t>() + 2;
    return eventually([&] { return daemon->device(index)["shares"]["accepted"] >= goal; });
  }

  void expect_clean_end() {
    EXPECT_EQ(daemon->stop(SIGTERM), 0);
    EXPECT_EQ(pool.counts().logins, 1);
    EXPECT_EQ(pool.counts().rejected, 0);
  }

  const Algorithm& algorithm = algorithm_named("ethash-tiny");
  pool::demo::Server pool{
      algorithm,
      epoch_data(algorithm, 0),
      {.job_interval = 500ms, .hashes_per_share = 1 << 14, .first_height = 29'990}};
  std::optional<RunningDaemon> daemon;
};

TEST_F(Healing, OneWorkerIsKilledAHundredTimesAndTheOtherNeverStops) {
  start({"FAKE_CARDS=64,64"}, "--backend cpu --no-spare-dataset");
  ASSERT_TRUE(earns_shares(1));
  const json other = daemon->device(1);
  for (int kills = 0; kills < 100; ++kills) {
    json victim;
    ASSERT_TRUE(eventually([&] {
      json devices = daemon->stats()["devices"];
      EXPECT_EQ(devices[1]["state"], "mining");
      victim = devices[0];
      return victim["restarts"] == kills && victim["state"] == "mining";
    }));
    kill(victim["pid"], SIGKILL);
  }
  ASSERT_TRUE(comes_to("restarts", 100));
  ASSERT_TRUE(earns_shares(0));
  EXPECT_EQ(daemon->device(1)["pid"], other["pid"]);
  EXPECT_GT(daemon->device(1)["hashes"], other["hashes"]);
  expect_clean_end();
}

TEST_F(Healing, ASmallCardSitsOutAnOversizeJobAndComesBack) {
  start({"FAKE_CARDS=2,64"});
  ASSERT_TRUE(earns_shares(0));
  pool.set_epoch(epoch_data(algorithm, 40));
  ASSERT_TRUE(comes_to("state", "parked"));
  EXPECT_THAT(daemon->device()["reason"], HasSubstr("need 3 MiB, but only 2 MiB"));
  ASSERT_TRUE(earns_shares(1));
  pool.set_epoch(epoch_data(algorithm, 0));
  ASSERT_TRUE(earns_shares(0));
  for (const json& device : {daemon->device(0), daemon->device(1)}) {
    EXPECT_EQ(device["restarts"], 0);
  }
  expect_clean_end();
}

TEST_F(Healing, TheNextEpochIsBuiltWhileMiningAndTheLastOneIsKept) {
  start({});
  for (const std::uint32_t epoch : {1, 0}) {
    ASSERT_TRUE(comes_to("spare_dataset", {{"algorithm", "ethash-tiny"}, {"epoch", epoch}}));
    pool.set_epoch(epoch_data(algorithm, epoch));
    ASSERT_TRUE(daemon->logs("epoch " + std::to_string(epoch) + " was ready"));
    ASSERT_TRUE(earns_shares());
  }
  EXPECT_EQ(daemon->device()["shares"]["invalid"], 0);
  expect_clean_end();
}

TEST_F(Healing, OnlyTheHotCardPauses) {
  const TempFolder folder;
  const std::string celsius = folder.path() / "celsius";
  std::ofstream(celsius) << 91;
  start({"FAKE_CARDS=64,64", "FAKE_CELSIUS_FILE=" + celsius, "LD_LIBRARY_PATH=" DAGMINE_WARM_NVML},
        "--backend cpu --tstop 90 --tstart 70");
  ASSERT_TRUE(comes_to("state", "paused"));
  json hot = daemon->device();
  EXPECT_EQ(hot["sensors"]["temperature_celsius"], 91);
  EXPECT_EQ(hot["sensors"]["fan_percent"], 45);
  EXPECT_EQ(hot["hashrate"], 0);
  ASSERT_TRUE(earns_shares(1));
  EXPECT_TRUE(daemon->logs("cpu:1: it reports no temperature"));
  std::ofstream(celsius) << 70;
  ASSERT_TRUE(earns_shares(0));
  EXPECT_EQ(daemon->device()["pid"], hot["pid"]);
}

TEST_F(Healing, SigtermEndsItInTheMiddleOfABuildThatHangs) {
  start({"FAULTY_LOAD_HANGS=0"});
  ASSERT_TRUE(daemon->logs("building 50%"));
  EXPECT_EQ(daemon->device()["progress"], (json{{"stage", "building"}, {"fraction", 0.5}}));
  EXPECT_EQ(http(daemon->port, "GET /healthz").status, 200);
  EXPECT_EQ(http(daemon->port, "GET /readyz").status, 503);
  const pid_t worker = daemon->device()["pid"];
  const Clock::time_point since = Clock::now();
  expect_clean_end();
  EXPECT_LT(Clock::now() - since, 3s);
  EXPECT_TRUE(eventually([&] { return !is_alive(worker); }));
}

TEST_F(Healing, ACorruptedDatasetAndAnIllegalAccessEachCostOneWorkerAndNoBadShare) {
  Program listing("devices --json --backend opencl");
  ASSERT_EQ(listing.wait(), 0);
  if (json::parse(listing.output())["devices"].empty()) GTEST_SKIP() << "no OpenCL device";
  start({}, "--backend opencl -d 0 --no-spare-dataset");
  ASSERT_TRUE(earns_shares());
  kill(daemon->device()["pid"], SIGUSR1);
  ASSERT_TRUE(comes_to("restarts", 1));
  EXPECT_THAT(daemon->device()["last_failure"], testing::ContainsRegex("is damaged|wrong answers"));
  ASSERT_TRUE(earns_shares());
  kill(daemon->device()["pid"], SIGUSR2);
  ASSERT_TRUE(comes_to("restarts", 2));
  ASSERT_TRUE(earns_shares());
  expect_clean_end();
}

}  // namespace
}  // namespace dagmine::test
