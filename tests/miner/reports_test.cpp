// Sensors, the history and the log's file.
#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/miner/example_rig.h"
#include "tests/support/temp_folder.h"

namespace dagmine {
namespace {

using namespace std::chrono_literals;

TEST(Sensors, ReadAnAmdCardFromSysfs) {
  const test::TempFolder pci;
  const std::filesystem::path hwmon = pci.path() / "0000:03:00.0/hwmon/hwmon4";
  std::filesystem::create_directories(hwmon);
  for (const auto& [name, text] : {std::pair{"temp1_input", "67000\n"},
                                   {"pwm1", "102\n"},
                                   {"power1_input", "131000000\n"},
                                   {"freq1_input", "garbage"},
                                   {"freq2_input", "1075000000\n"}}) {
    std::ofstream(hwmon / name) << text;
  }
  const SensorReading reading = Sensors("0000:03:00.0", "libdagmine-absent.so", pci.path()).read();
  EXPECT_EQ(reading.celsius, 67);
  EXPECT_NEAR(reading.fan_percent.value(), 40, 1e-9);
  EXPECT_EQ(reading.watts, 131);
  EXPECT_EQ(reading.core_clock_mhz, std::nullopt);
  EXPECT_EQ(reading.memory_clock_mhz, 1075);
  EXPECT_FALSE(Sensors("0000:04:00.0", "libdagmine-absent.so", pci.path()).read().celsius);
}

TEST(History, KeepsTheWholeRunUpToADayInBoundedRoom) {
  History history;
  for (int sample = 0; sample < 1800; ++sample) history.add(sample < 900 ? 10 : 30);
  EXPECT_EQ(history.step() * history.points().size(), 1h);
  EXPECT_EQ(history.points().front(), 10);
  EXPECT_EQ(history.points().back(), 30);

  for (int sample = 0; sample < 3 * 43'200; ++sample) history.add(50);
  EXPECT_LE(history.points().size(), 720);
  EXPECT_GE(history.step() * history.points().size(), 24h);
  EXPECT_EQ(history.points().front(), 50);
}

TEST(StatusTable, HasARowForEachDevice) {
  const auto rows = status_table(test::example_snapshot("too large"));
  ASSERT_EQ(rows.size(), 3);
  EXPECT_THAT(rows[1],
              testing::ContainsRegex("cuda:0 +mining +30.40? MH/s .* 61 +45 +120 +30 +1 "));
  EXPECT_THAT(rows[2], testing::ContainsRegex("opencl:0 +parked .* - .*too large"));
}

TEST(Log, AFileOfJsonLinesRotatesAndKeepsTextAsText) {
  const test::TempFolder folder;
  log::configure({.is_json = true, .file = folder.path() / "miner.log", .file_bytes = 100});
  for (int line = 0; line < 7; ++line) log::warning("{}\"\\\n\xff", line);
  log::configure({});
  const auto line = nlohmann::json::parse(std::ifstream(folder.path() / "miner.4.log"));
  EXPECT_EQ(line["message"], R"(2"\\x0a\xff)");
  EXPECT_EQ(line["level"], "warning");
  EXPECT_FALSE(exists(folder.path() / "miner.5.log"));
  EXPECT_THROW(log::configure({.file = folder.path() / "miner.log/log"}), std::runtime_error);
}

}  // namespace
}  // namespace dagmine
