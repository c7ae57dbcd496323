// What reads the daemon: a real Prometheus, and a real browser.
#include <gmock/gmock.h>

#include <csignal>
#include <fstream>

#include "miner/api/monitor.h"
#include "tests/e2e/running_daemon.h"
#include "tests/miner/example_rig.h"

namespace dagmine::test {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

constexpr const char* hostile = "<img src=x id=planted>\"} 1\n\\\xff";

/// Empty if it is not installed.
std::string on_path(const std::string& name) {
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (const auto file = std::filesystem::path(folder) / name; exists(file)) return file;
  }
  return {};
}

void expect_clean_metrics(const std::string& text) {
  const TempFolder folder;
  std::ofstream(folder.path() / "metrics") << text;
  std::ofstream(folder.path() / "check")
      << "promtool check metrics < " << folder.path() / "metrics";
  Program promtool("/bin/sh", folder.path() / "check", {});
  EXPECT_EQ(promtool.wait(), 0);
  EXPECT_EQ(promtool.log() + promtool.output(), "");
}

TEST(Prometheus, TextFromADeviceStaysInItsLabel) {
  if (on_path("promtool").empty()) GTEST_SKIP() << "prometheus is not installed";
  Snapshot snapshot = example_snapshot(hostile);
  snapshot.devices[0].sensors.core_clock_mhz = snapshot.devices[0].sensors.memory_clock_mhz = 1755;
  const std::string text = to_prometheus(snapshot);
  expect_clean_metrics(text);
  EXPECT_THAT(text, HasSubstr("dagmine_device_fan_ratio{device=\"cuda:0\"} 0.45\n"));
  EXPECT_THAT(text, HasSubstr("dagmine_shares_total{result=\"accepted\"} 54\n"));
}

TEST(Prometheus, ScrapesAMiningDaemon) {
  const std::string program = on_path("prometheus");
  if (program.empty()) GTEST_SKIP() << "prometheus is not installed";
  const Algorithm& algorithm = algorithm_named("ethash-tiny");
  const pool::demo::Server pool(algorithm, epoch_data(algorithm, 0), {.hashes_per_share = 1 << 14});
  const RunningDaemon daemon(DAGMINE_PROGRAM,
                             "-a ethash-tiny -u x --backend cpu --cpu-threads 1 -o " + pool.url());

  const TempFolder folder;
  const std::string config = folder.path() / "prometheus.yml";
  std::ofstream(config) << "scrape_configs: [{job_name: rig, scrape_interval: 1s, "
                        << "static_configs: [{targets: ['127.0.0.1:" << daemon.port << "']}]}]";
  const Program prometheus(program.c_str(),
                           "--web.listen-address=127.0.0.1:0 --config.file=" + config +
                               " --storage.tsdb.path=" + (folder.path() / "data").string(),
                           {});
  ASSERT_TRUE(prometheus.logs("ready to receive"));
  const std::uint16_t port = prometheus.logged_port("Listening on\" address=");
  json found;
  ASSERT_TRUE(eventually([&] {
    const std::string query = "dagmine_device_shares_total%7Bresult=%22accepted%22%7D%3E0";
    found = json::parse(http(port, "GET /api/v1/query?query=" + query).body)["data"]["result"];
    return !found.empty();
  }));
  EXPECT_EQ(found[0]["metric"]["device"], "cpu:0");
  EXPECT_LE(std::stoull(found[0]["value"][1].get<std::string>()), pool.counts().accepted);
  expect_clean_metrics(http(daemon.port, "GET /metrics").body);
}

/// The page after three polls. The daemon stops answering after `answers` questions.
std::string page_in_browser(const std::string& chromium, int answers) {
  ExampleRig rig;
  rig.text = hostile;
  log::warning("{}", hostile);
  const Monitor monitor({.bind = pool::HostPort{"127.0.0.1", 0}}, rig,
                        [&](const std::function<void()>& question) {
                          if (answers-- <= 0) throw DaemonSilent();
                          question();
                        });
  const TempFolder profile;
  Program browser(
      chromium.c_str(),
      std::string(geteuid() == 0 ? "--no-sandbox " : "") +
          "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
          "--disable-component-update --disable-sync --virtual-time-budget=5000 --dump-dom "
          "--user-data-dir=" +
          profile.path().string() + " http://" + monitor.http_address()->text(),
      {});
  EXPECT_EQ(browser.wait(), 0);
  return browser.output();
}

TEST(Dashboard, ShowsTheRigWithTextAsTextAndSaysWhenTheDaemonIsLost) {
  const std::string chromium = on_path("chromium");
  if (chromium.empty()) GTEST_SKIP() << "chromium is not installed";
  const std::string live = page_in_browser(chromium, 1000);
  for (const char* part : {R"(id="rate">61.00 MH/s)", "<h3>cuda:0</h3>", "<dd>61 °C</dd>",
                           "252.3 kH/J", R"(id="chart-line" d="M0 100L500 )",
                           R"(role="alert" hidden)", R"(<p class="quiet">&lt;img)",
                           "1 rejected: &lt;img", R"(</time><span class="warning">&lt;img)"}) {
    EXPECT_THAT(live, HasSubstr(part));
  }
  EXPECT_THAT(live, Not(HasSubstr("<img")));

  const std::string lost = page_in_browser(chromium, 2);
  EXPECT_THAT(lost,
              HasSubstr(R"(role="alert">The daemon does not answer. These figures are from)"));
  EXPECT_THAT(lost, Not(HasSubstr(R"(id="rate">61)")));
}

}  // namespace
}  // namespace dagmine::test
