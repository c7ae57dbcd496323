// The real program's command line.
#include <gmock/gmock.h>

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>

#include "kernels/algo/family.h"
#include "kernels/algo/fishhash/family.h"
#include "kernels/algo/fishhash/reference.h"
#include "kernels/backends/backends.h"
#include "tests/e2e/program.h"
#include "tests/support/owned_dataset.h"

namespace dagmine::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const std::string tiny_demo = "demo -a ethash-tiny --cpu-threads 1 --api-bind off ";

bool has_opencl() {
  return std::ranges::count(built_backends(), Backend::opencl) > 0;
}

TEST(CommandLine, AMistakeExitsWith2AndIsNamed) {
  const std::string hash = "hash -a ethash --header " + std::string(64, '0') + " ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "Usage"},
      {"mine", "no command \"mine\""},
      {"--nonsense", "--nonsense"},
      {"--nonsense secret --more", "\"--nonsense\" was not expected"},
      {"-a ethash -pool 127.0.0.1:1 -other 2", "\"-other\" was not expected"},
      {"check-config -a ethash -wal2 someone", "-wal2: there is no -pool2"},
      {"demo --server 127.0.0.1:1", "\"--server\" was not expected"},
      {"demo --port 1 --port 2", "--port: given 2 times"},
      {"--benchmark --templimit-mem 90", "--templimit-mem: the benchmark does not pause"},
      {"--benchmark --tstop 85", "--tstop: the benchmark does not pause"},
      {"run -a ethash", "pool"},
      {"-a sha256 -o 127.0.0.1:1 -u x", "etchash"},
      {"-a ethash -o 127.0.0.1:99999 -u x", "--url"},
      {"-c /nonexistent.json", "/nonexistent.json"},
      {"demo --backend metal", "--backend"},
      {"demo --backend cpu -d 7", "no device 7"},
      {"demo --chunk 5", "--chunk"},
      {"demo --duration -1", "--duration"},
      {"demo --duration nan", "--duration"},
      {"demo --epoch 99999", "--epoch"},
      {"demo -a \x1b[2J", "\\x1b[2J"},
      {hash + "--height 0", "--nonce"},
      {hash + "--height 0 --nonce xyz", "--nonce"},
      {hash + "--height 99999999999 --nonce 0", "--height"},
      {hash + "--nonce 0", "--height is required"},
      {hash + "--coin rvn --height 0 --nonce 0", "uses kawpow, not ethash"},
      {"hash --header 00 --height 0 --nonce 0", "--algo or --coin"},
      {"hash --coin iron --nonce 0 --header " + std::string(64, '0'), "360 hex digits"},
      {"--coin btc -o 127.0.0.1:1 -u x", "rvn"},
      {"demo --serve --coin iron --epoch 1", "past the last epoch of fishhash"},
      {"demo --epoch 1 --height 1", "only one of"},
      {"demo --hashes-per-share 0", "--hashes-per-share"},
      {"worker mine", "starts its workers itself"},
  };
  for (const auto& [arguments, complaint] : cases) {
    Program program(arguments);
    EXPECT_EQ(program.wait(), 2) << arguments;
    EXPECT_THAT(program.log(), HasSubstr(complaint)) << arguments;
    EXPECT_EQ(program.output(), "") << arguments;
  }
}

TEST(CommandLine, TheVersionNamesEveryBackEnd) {
  Program program("--version");
  EXPECT_EQ(program.wait(), 0);
  EXPECT_THAT(program.output(), ContainsRegex("^dagmine [0-9.]+\nback ends:.* cpu"));
  EXPECT_THAT(program.output(), testing::AllOf(HasSubstr("cuda"), HasSubstr("opencl")));
}

TEST(Hash, TheLightCacheAndTheMiningKernelBothGiveTheReferenceAnswer) {
  for (const std::string name : {"ethash-tiny", "kawpow-tiny", "fishhash-tiny"}) {
    const Algorithm& algorithm = algorithm_named(name);
    const Work work = made_up_work(algorithm, {}, 60'007, {});
    const OwnedDataset dataset(dataset_of(algorithm, *epoch_at_height(algorithm, work.height)));
    const Solution expected =
        reference_solution(algorithm, dataset.light(), work, 0xffff'ffff'ffff'fffe);
    const std::string command =
        "hash --nonce fffffffffffffffe -a " + name + " --header " +
        (algorithm.family == &fishhash_family ? to_hex(with_nonce(work.block, 77))
                                              : to_hex(work.header) + " --height 60007");
    for (const bool on_device : {false, true}) {
      Program program(command + (on_device ? " --backend cpu" : ""));
      ASSERT_EQ(program.wait(), 0);
      EXPECT_EQ(program.output(), R"({"mix_hash": ")" + to_hex(expected.proof) +
                                      R"(", "final_hash": ")" + to_hex(expected.final_hash) +
                                      "\"}\n");
      EXPECT_EQ(program.log().find("cpu:0: building") != std::string::npos, on_device);
    }
  }
}

TEST(Demo, CrossesPeriodsAndAnEpochWithNoShareRejectedOrInvalid) {
  Program program(
      "demo -a kawpow-tiny --height 7464 --blocks-per-job 3 --job-interval 0.1 --backend cpu "
      "--hashes-per-share 1024 --cpu-threads 1 --api-bind off --duration 600");
  // Without the device's name, this would match the line that prepares the dataset, too.
  const std::string switched = "cpu:0: dataset of kawpow-tiny epoch 1";
  ASSERT_TRUE(program.logs(switched));
  ASSERT_TRUE(eventually([&] {
    // Shares of the old epoch may still be on their way, but not as many as these.
    const std::string log = program.log();
    std::size_t at = log.find(switched);
    for (int shares = 0; shares < 70 && at != std::string::npos; ++shares) {
      at = log.find("share accepted", at + 1);
    }
    return at != std::string::npos;
  }));
  EXPECT_EQ(program.stop(SIGINT), 0);
  EXPECT_THAT(program.output(), ContainsRegex("shares .* accepted, 0 rejected, .* 0 invalid"));
  EXPECT_THAT(program.output(), ContainsRegex("[0-9]{2} period changes; on into epoch 1"));
}

TEST(Hash, HasNoMixHashForAutolykos) {
  Program program(
      "hash --coin erg --height 614400 --nonce 3105 --header "
      "548c3e602a8f36f8f2738f5f643b02425038044d98543a51cabaa9785e7e864f");
  ASSERT_EQ(program.wait(), 0);
  // From AutolykosPowSchemeSpec.scala of ergoplatform/ergo.
  EXPECT_EQ(
      json::parse(program.output()),
      (json{{"final_hash", "0002fcb113fe65e5754959872dfdbffea0489bf830beb4961ddc0e9e66a1412a"}}));
}

TEST(Demo, CrossesTenErgoBlocksWithAndWithoutASpareTable) {
  for (const char* flag : {"", " --no-spare-dataset"}) {
    Program program(
        std::string("demo -a autolykos2-tiny --height 51195 --blocks-per-job 1 --job-interval 0.3 "
                    "--backend cpu "
                    "--hashes-per-share 65536 --cpu-threads 1 --api-bind off --duration 600") +
        flag);
    ASSERT_TRUE(program.logs("cpu:0: table of autolykos2-tiny height 51206"));
    EXPECT_EQ(program.stop(SIGINT), 0);
    EXPECT_THAT(program.output(), ContainsRegex("shares .* accepted, 0 rejected, .* 0 invalid"));
    EXPECT_THAT(program.output(),
                ContainsRegex("heights +51195 to 5120[5-9], with shares at 1[0-9]"));
  }
}

TEST(Demo, GivesADevicesRateThoughItEndsDuringARebuild) {
  Program program(DAGMINE_FAULTY_PROGRAM,
                  "demo -a autolykos2-tiny --height 7 --blocks-per-job 1 --backend cpu "
                  "--no-spare-dataset --cpu-threads 1 --api-bind off --duration 600",
                  {"FAULTY_LOAD_HANGS=9"});
  ASSERT_TRUE(program.logs("table of autolykos2-tiny height 8"));
  ASSERT_TRUE(program.logs("cpu:0 loading"));
  EXPECT_EQ(program.stop(SIGINT), 0);
  EXPECT_THAT(program.output(), ContainsRegex("device +cpu:0, [^\n]*H/s\n"));
}

TEST(Demo, MinesKarlsensHashInItsDialect) {
  Program program(
      "demo -a fishhashplus-tiny --cpu-threads 1 --api-bind off --backend cpu --duration 600");
  ASSERT_TRUE(program.logs("share accepted"));
  EXPECT_EQ(program.stop(SIGINT), 0);
  EXPECT_THAT(program.output(), ContainsRegex("shares .* accepted, 0 rejected, .* 0 invalid"));
}

TEST(Demo, EndsWithAcceptedShares) {
  Program program(tiny_demo + "--backend cpu --duration 600");
  ASSERT_TRUE(program.logs("share accepted"));
  EXPECT_EQ(program.stop(SIGINT), 0);
  EXPECT_THAT(program.output(), ContainsRegex("shares +[1-9][0-9]* accepted, 0 rejected"));
}

TEST(Demo, FailsWithTheReasonIfTheDatasetFitsNoDevice) {
  Program listing("devices --json --backend opencl");
  ASSERT_EQ(listing.wait(), 0);
  if (json::parse(listing.output())["devices"].empty()) GTEST_SKIP() << "no OpenCL device";
  Program program(tiny_demo + "--backend opencl --layout single --chunk 64K");
  EXPECT_EQ(program.wait(), 1);
  EXPECT_THAT(program.log(), ContainsRegex("no device can mine.*does not fit one buffer"));
}

TEST(Demo, ServesItsPoolToAMinerWithAConfig) {
  Program pool("demo --serve -a ethash-tiny --epoch 3");
  ASSERT_TRUE(pool.logs("serving"));
  const std::string url = pool.output().substr(0, pool.output().find('\n'));
  const TempFolder folder;
  const std::string config = folder.path() / "config.json";
  std::ofstream(config) << R"({"algorithm": "ethash-tiny", "api": {"bind": "off"},
    "devices": {"backend": "cpu", "cpu_threads": 1},
    "pools": [{"user": "w", "password": "hunter2", "url": ")"
                        << url << "\"}]}";

  Program check("check-config -wrig1 " + config);
  EXPECT_EQ(check.wait(), 0);
  EXPECT_EQ(json::parse(check.output())["pools"][0]["url"], url);
  EXPECT_EQ(json::parse(check.output())["pools"][0]["worker"], "rig1");
  EXPECT_THAT(check.output(), Not(HasSubstr("hunter2")));

  Program brief("run --duration 0.05 -c " + config);
  EXPECT_EQ(brief.wait(), 0);
  Program miner("run -c " + config);
  ASSERT_TRUE(miner.logs("share accepted"));
  EXPECT_EQ(miner.stop(SIGTERM), 0);
  EXPECT_EQ(pool.stop(SIGTERM), 0);
  EXPECT_THAT(pool.output(), ContainsRegex("[1-9][0-9]* accepted, 0 rejected"));
}

TEST(Devices, ADriverThatCrashesCostsOnlyItsOwnDevices) {
  if (!has_opencl()) GTEST_SKIP() << "no OpenCL";
  const TempFolder vendors;
  Program program("devices --json", with_faulty_driver(vendors, false));
  ASSERT_EQ(program.wait(), 0);
  json listing = json::parse(program.output());
  EXPECT_THAT(listing["notes"].dump(), ContainsRegex("faulty.*crashed"));
  json& cpu = listing["devices"].back();
  EXPECT_EQ(cpu["id"], "cpu:0");
  EXPECT_EQ(cpu["usable"], true);
  EXPECT_GT(cpu["largest_epoch"]["ethash-tiny"], 0);
}

TEST(Devices, TheDagsThatFitAreThoseOfChains) {
  Program program("devices --backend CPU");
  ASSERT_EQ(program.wait(), 0);
  EXPECT_THAT(program.output(), ContainsRegex("DAGs that fit .*kawpow.*fishhash"));
  EXPECT_THAT(program.output(), Not(HasSubstr("tiny")));
}

TEST(Selftest, PassesOnTheCpu) {
  Program program("selftest --backend cpu");
  EXPECT_EQ(program.wait(), 0);
  for (const std::string name : {"etchash", "kawpow", "meowpow", "fishhash"}) {
    EXPECT_THAT(program.output(), ContainsRegex("cpu:0 +" + name + " +single, 1 segment +ok"));
  }
  EXPECT_THAT(program.output(), Not(HasSubstr("FAILED")));
}

}  // namespace
}  // namespace dagmine::test
