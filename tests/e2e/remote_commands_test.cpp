// The commands that an owner runs beside a daemon.
#include "tests/e2e/rig_fixture.h"
#include "tests/pool/support/scripted_server.h"

namespace dagmine::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class RemoteCommands : public RigTest {
 protected:
  /// All that it prints.
  static std::string run(const std::string& arguments, int status = 0) {
    Program command(arguments);
    EXPECT_EQ(command.wait(), status) << arguments;
    return command.output() + command.log();
  }

  [[nodiscard]] std::string address() const { return " 127.0.0.1:" + std::to_string(daemon->port); }

  ReservedPort closed;
};

TEST_F(RemoteCommands, StatusShowsOneRigOrARowForEachAndFailsIfOneIsSilent) {
  start();
  ASSERT_TRUE(is_mined(first));
  const std::string table = run("status" + address());
  EXPECT_THAT(table, ContainsRegex("shed, up .*: earning\nethash-tiny on first: "));
  EXPECT_THAT(table, Not(ContainsRegex("[^\n]{81}")));
  EXPECT_EQ(Json::parse(run("status --json" + address()))["status"], "ok");
  EXPECT_THAT(run("status" + address() + " " + closed.address(), 1),
              ContainsRegex("\nshed +ok .*\n" + closed.address() + " +no answer"));
  EXPECT_THAT(daemon->log(), ContainsRegex("share accepted in [0-9]+ ms, diff 8.19 k"));
}

TEST_F(RemoteCommands, PauseResumeAndSwitchTakeTheTokenFromTheConfigOrAFile) {
  config["pools"].push_back(
      {{"name", "third"}, {"algorithm", "kawpow-tiny"}, {"url", closed.address()}, {"user", "x"}});
  start();
  ASSERT_TRUE(is_mined(first));
  std::ofstream(path("token")) << "secret-secret-secret\r\n";
  std::ofstream(path("wrong")) << "another-token-altogether";
  EXPECT_THAT(run("pause --api-token-file " + path("wrong") + address(), 1), HasSubstr("token"));
  run("pause --for 2h -c " + file + address());
  EXPECT_NEAR(stat("/pause/remaining_seconds"), 7200, 60);
  EXPECT_THAT(run("status" + address()), HasSubstr("1 h 59 min more"));
  run("resume --api-token-file " + path("token") + address());
  run("switch-pool second -c " + file + address());
  EXPECT_TRUE(is_mined(second));
  EXPECT_THAT(run("switch-pool third -c " + file + address(), 1), HasSubstr("third is down"));
  run("reset-pool -c " + file + address());
  EXPECT_EQ(stat("/preferred_pool"), nullptr);
  EXPECT_TRUE(comes_to("/pools/0/state", "in_use"));
  EXPECT_THAT(run("switch-pool fourth -c " + file + address(), 1),
              HasSubstr("there are first, second, third"));
  EXPECT_THAT(run("pause --persist -c " + file + address(), 1), HasSubstr("state_dir"));
}

TEST_F(RemoteCommands, TheDoctorSeesThatGraphsOrATableExceedADevicesCap) {
  const std::string doctor = "doctor --backend cpu --api-bind off -u me -o " + closed.address();
  EXPECT_THAT(run(doctor + " --coin xtm --max-dataset 2G"), HasSubstr("cpu:0 would mine\n"));
  for (const char* flags : {" --coin grin --max-dataset 2G", " --coin erg --max-dataset 4G"}) {
    EXPECT_THAT(run(doctor + flags, 1), HasSubstr("no pool's graphs or whole dataset seem to fit"));
  }
}

TEST_F(RemoteCommands, TheDoctorsReportHoldsNoWalletOrSecret) {
  config["pools"][0]["password"] = "secret-word";
  config["pools"][1]["url"] =
      "stratum+tcp://secret-wallet.rig:secret-word@" + closed.address() + "/secret";
  config["pools"][1].erase("user");
  config["pools"][1]["proxy"] = "socks5://secret:secret@" + closed.address();
  config["events"] = {{"webhook", "http://" + closed.address() + "/secret"},
                      {"command", {"/bin/true", "--secret"}}};
  std::ofstream(file) << config;
  const std::string report = run("doctor " + file);
  EXPECT_THAT(report, HasSubstr("cpu:0"));
  EXPECT_THAT(report, HasSubstr("kawpow-tiny"));
  EXPECT_THAT(report, Not(HasSubstr("secret")));

  config["devices"]["load"] = 0;
  std::ofstream(file) << config;
  EXPECT_THAT(run("doctor " + file, 1), HasSubstr("devices.load"));
}

}  // namespace
}  // namespace dagmine::test
