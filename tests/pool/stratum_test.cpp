// The three dialects that log in with mining.subscribe and mining.authorize, on the wire.
#include "kernels/crypto/keccak.h"
#include "tests/pool/transcript.h"

namespace dagmine::pool {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr const char* notify = R"({"method":"mining.notify","params":["j","SEED","HEADER"]})";

class Stratum : public testing::Test, public Transcript {
 protected:
  Stratum() : Transcript(Dialect::ethereum_stratum) {}

  [[nodiscard]] std::string target() const { return to_hex(job->work.target.boundary); }

  Lines set(const std::string& what, const std::string& value) {
    return receive(R"({"id":null,"method":"mining.set_)" + what + R"(","params":[)" + value + "]}");
  }
};

TEST_F(Stratum, LogsInTakesAJobAndSubmitsOnlyTheEndOfTheNonce) {
  EXPECT_THAT(
      start(),
      ElementsAre(
          R"({"id":1,"method":"mining.subscribe","params":["miner/1.0","EthereumStratum/1.0.0"]})"));
  EXPECT_THAT(receive(R"({"id":1,"result":[["mining.notify","5c"],"0a3f"],"error":null})"),
              ElementsAre(R"({"id":2,"method":"mining.authorize","params":["WALLET.rig1","x"]})"));
  EXPECT_THAT(
      receive(R"({"id":2,"result":true,"error":null})"),
      ElementsAre("logged in", R"({"id":3,"method":"mining.extranonce.subscribe","params":[]})"));
  EXPECT_THAT(set("difficulty", "0.5"), IsEmpty());
  EXPECT_THAT(
      receive(
          R"({"method":"mining.notify","params":["7e21","SEED","HEADER",true],"height":"30005"})"),
      ElementsAre("job 7e21"));
  EXPECT_EQ(*job, (Job{.id = "7e21",
                       .algorithm = &algorithm_named("ethash"),
                       .work = {*parse_hash(filled("HEADER")), {{{0, 0, 0, 0x01, 0xff, 0xfe}}}},
                       .epoch = {1, 1},
                       .height = 30005,
                       .extranonce = {0x0a3f, 4},
                       .clean = true,
                       .connection = 7,
                       .received = now}));
  EXPECT_THAT(
      submit(),
      ElementsAre(
          R"({"id":4,"method":"mining.submit","params":["WALLET.rig1","7e21","00000012c4d0"]})"));
}

TEST_F(Stratum, AJobBeforeTheLoginWaitsAndTheFirstDifficultyAppliesToIt) {
  start();
  receive(R"({"id":1,"result":[null,""]})");
  EXPECT_THAT(receive(notify), IsEmpty());
  EXPECT_THAT(receive(R"({"id":2,"result":true})"), ElementsAre("logged in", "job j", testing::_));
  EXPECT_THAT(target(), StartsWith("00000000ffff00"));
  EXPECT_THAT(set("difficulty", "0.5"), ElementsAre("job j"));
  EXPECT_THAT(target(), StartsWith("00000001fffe00"));
}

TEST_F(Stratum, ANewDifficultyOrExtranonceAppliesFromTheNextJob) {
  start_mining();
  EXPECT_THAT(set("difficulty", "4.5"), IsEmpty());
  EXPECT_THAT(set("extranonce", R"("0xB7C",5)"), IsEmpty());
  EXPECT_THAT(submit(), only(R"("00000012c4d0")"));
  receive(notify);
  EXPECT_THAT(target(), StartsWith("0000000038e355"));
  EXPECT_THAT(submit(0xb7c000000000000a), only(R"("000000000000a")"));
}

TEST_F(Stratum, ADifficultyMayBeAStringOrATargetAndASenselessOneIsSkipped) {
  start_mining();
  set("difficulty", R"("45e-1")");
  receive(notify);
  EXPECT_THAT(target(), StartsWith("0000000038e355"));
  set("difficulty", R"("HEADER")");
  for (const char* value : {"0", "-1", "1e300", R"("nan")", R"("4x")", R"("")", "null", "[]"}) {
    set("difficulty", value);
    receive(notify);
    EXPECT_EQ(target(), filled("HEADER")) << value;
  }
}

TEST_F(Stratum, AnExtranonceThatLeavesNoNoncesEndsTheSession) {
  start_mining();
  EXPECT_THAT(set("extranonce", R"("12345678")"), IsEmpty());
  EXPECT_THAT(set("extranonce", R"("0123456789abcdef")"),
              only("ended: the pool's extranonce has 16"));
}

TEST_F(Stratum, AJobIdIsEchoedWithItsJsonType) {
  start_mining();
  receive(R"({"id":4,"method":"mining.notify","params":[17,"0xSEED","0xHEADER",false]})");
  EXPECT_THAT(submit(), only(R"("WALLET.rig1",17,)"));
}

TEST_F(Stratum, ASenselessJobIsSkippedAndTheNextIsMined) {
  for (const std::string params :
       {R"(["j","HEADER","HEADER"])", R"(["j","SEED","abcd"])", R"(["\u001b","SEED","HEADER"])",
        R"([null,"SEED","HEADER"])", "[]"}) {
    start_mining();
    EXPECT_THAT(receive(R"({"method":"mining.notify","params":)" + params + "}"),
                only("warning: skipped a job"));
    EXPECT_THAT(receive(notify), ElementsAre("job j"));
  }
}

TEST_F(Stratum, TheSeedDecidesTheEpochWhateverTheHeight) {
  setup.pool.algorithm = &algorithm_named("etchash");
  start_mining();
  Hash256 seed;
  for (int i = 0; i < 390; ++i) seed = keccak256(bytes_of(seed));
  ASSERT_THAT(to_hex(seed), StartsWith("e79f0f63"));
  const auto job_with = [&](const std::string& extras) {
    job = nullptr;
    const Lines lines = receive(R"({"method":"mining.notify","params":["j",")" + to_hex(seed) +
                                R"(","HEADER"])" + extras + "}");
    EXPECT_EQ(job->epoch, (Epoch{195, 390})) << extras;
    return lines.front();
  };
  EXPECT_EQ(job_with(""), "job j");
  EXPECT_EQ(job_with(R"(,"height":11730005,"algo":"Etchash")"), "job j");
  EXPECT_EQ(job_with(R"(,"height":-1)"), "job j");
  EXPECT_THAT(job_with(R"(,"height":"99999999999999")"), HasSubstr("does not fit etchash"));
  EXPECT_THAT(job_with(R"(,"algo":"ethash")"), HasSubstr(R"(jobs are for "ethash")"));

  start_mining();
  seed = keccak256(bytes_of(seed));
  EXPECT_THAT(job_with(""), HasSubstr("does not fit etchash"));
}

TEST_F(Stratum, AJobOfClassicShapeIsAnsweredInTheClassicWay) {
  start_mining();
  EXPECT_THAT(report(5), IsEmpty());
  receive(R"({"method":"mining.notify","params":["j","0xHEADER","0xSEED","0xMIX",false]})");
  EXPECT_EQ(job->dialect, Dialect::classic_stratum);
  EXPECT_EQ(target(), filled("MIX"));
  EXPECT_THAT(submit(), only(filled(R"("j","0x0a3f00000012c4d0","0xHEADER","0xMIX"])")));
}

TEST_F(Stratum, PoolsOfOtherAlgorithmsAreNamed) {
  start_mining();
  EXPECT_THAT(receive(R"({"method":"mining.notify","params":["j","HEADER","SEED","MIX",true,75]})"),
              only("jobs are for kawpow or a relative, but the algorithm is set to ethash"));
  start();
  EXPECT_THAT(receive(R"({"id":9,"error":{"id":1,"message":"Bad"}})"), IsEmpty());
  EXPECT_THAT(receive(R"({"id":10,"method":"mining.disconnect","body":{"bannedUntil":5000}})"),
              only("jobs are for fishhash, but the algorithm is set to ethash"));
  EXPECT_TRUE(ended.skips_retry && ended.banned_until);
  start();
  EXPECT_THAT(receive(R"({"id":1,"result":[true,"EthereumStratum/1.0.0"]})"), only("Karlsen"));
}

TEST_F(Stratum, TheExtranonceRequestMayBeRefusedHungUpOnOrTurnedOff) {
  const auto log_in = [this] {
    start();
    receive(R"({"id":1,"result":[null,"0a"]})");
    return receive(R"({"id":2,"result":true})");
  };
  log_in();
  EXPECT_THAT(receive(R"({"id":3,"error":"no"})"), IsEmpty());
  EXPECT_THAT(receive(notify), ElementsAre("job j"));
  log_in();
  EXPECT_THAT(close(), only(R"(set "extranonce_subscribe" to false)"));
  setup.pool.extranonce_subscribe = false;
  EXPECT_THAT(log_in(), ElementsAre("logged in"));
}

TEST_F(Stratum, TheLoginReachesThePoolByteForByte) {
  setup.pool.user = "Joe@a.org/%41:b";
  setup.pool.url.path = "/mail";
  setup.pool.worker = "";
  setup.pool.password = "d=4";
  start();
  EXPECT_THAT(receive(R"({"id":1,"result":true})"), only(R"(["Joe@a.org/%41:b/mail","d=4"])"));
}

TEST(ClassicStratum, LogsInTakesAJobAndSubmitsFiveFields) {
  Transcript pool(Dialect::classic_stratum);
  EXPECT_THAT(pool.start(),
              ElementsAre(R"({"id":1,"jsonrpc":"2.0","method":"mining.subscribe","params":[]})"));
  EXPECT_THAT(pool.receive(R"({"id":1,"result":true,"error":null})"),
              ElementsAre(R"({"id":2,"jsonrpc":"2.0","method":"mining.authorize",)"
                          R"("params":["WALLET.rig1","x"]})"));
  EXPECT_THAT(pool.receive(R"({"id":2,"result":true})"), ElementsAre("logged in"));
  EXPECT_THAT(pool.receive(R"({"method":"mining.notify","params":["7e21","HEADER","SEED","MIX"]})"),
              ElementsAre("job 7e21"));
  EXPECT_EQ(pool.job->epoch.number, 1U);
  EXPECT_THAT(pool.submit(0x00ab0000000002bd),
              ElementsAre(filled(
                  R"({"id":3,"jsonrpc":"2.0","method":"mining.submit","params":["WALLET.rig1",)"
                  R"("7e21","0x00ab0000000002bd","0xHEADER","0xMIX"],"worker":"rig1"})")));
  EXPECT_THAT(pool.report(255), only(R"("eth_submitHashrate","params":["0xff",)"));
}

class KawPow : public testing::Test, public Transcript {
 protected:
  KawPow() : Transcript(Dialect::kawpow) {}

  void log_in() {
    start();
    receive(R"({"id":1,"result":[["mining.notify","5c"],"cf68b5"]})");
    receive(R"({"id":2,"result":true})");
  }

  Lines notify(const std::string& rest) {
    return receive(R"({"id":null,"method":"mining.notify","params":["cccd","HEADER",)" + rest +
                   "]}");
  }
};

TEST_F(KawPow, KeepsTheJobThatPrecedesTheLoginAndSubmitsEverythingWithItsPrefix) {
  EXPECT_THAT(start(),
              ElementsAre(R"({"id":1,"method":"mining.subscribe","params":["miner/1.0"]})"));
  EXPECT_THAT(receive(R"({"id":1,"result":[null,"cf68b5"],"error":null})"),
              ElementsAre(R"({"id":2,"method":"mining.authorize","params":["WALLET.rig1","x"]})"));
  EXPECT_THAT(receive(R"({"id":null,"method":"mining.set_target","params":["HEADER"]})"),
              IsEmpty());
  EXPECT_THAT(notify(R"("SEED","MIX",true,7501,"1b010000")"), IsEmpty());
  EXPECT_THAT(receive(R"({"id":2,"result":true})"),
              ElementsAre("logged in", "job cccd", testing::_));
  EXPECT_EQ(job->work.height, 7501U);
  EXPECT_EQ(job->epoch.number, 1U);
  EXPECT_EQ(job->extranonce, (Extranonce{0xcf68b5, 6}));
  EXPECT_EQ(to_hex(job->work.target.boundary), filled("MIX"));
  EXPECT_THAT(submit(0xcf68b50000000012),
              ElementsAre(filled(R"({"id":4,"method":"mining.submit","params":["WALLET.rig1",)"
                                 R"("cccd","0xcf68b50000000012","0xHEADER","0xMIX"]})")));
  EXPECT_THAT(receive(R"({"id":4,"result":null,"error":[20,"job not found"]})"), only("stale"));
  EXPECT_THAT(report(5), IsEmpty());
}

TEST_F(KawPow, TheHeightDecidesAndASeedThatDisagreesIsPointedOut) {
  log_in();
  EXPECT_THAT(notify(R"("SEED0","MIX",true,7500)"), ElementsAre(HasSubstr("warning"), "job cccd"));
  EXPECT_EQ(job->epoch.number, 1U);
  EXPECT_THAT(notify(R"("SEED","MIX",true,1300)").front(), HasSubstr("jobs are for firopow"));
  EXPECT_EQ(job->epoch.number, 0U);
}

TEST_F(KawPow, ASenselessHeightIsSkippedAndTheNextJobMined) {
  for (const std::string height : {",-1", ",1e30", ",7500.5", ",18446744073709551615", ",[]", ""}) {
    log_in();
    EXPECT_THAT(notify(R"("SEED","MIX",true)" + height), only("warning: skipped a job")) << height;
    EXPECT_THAT(notify(R"("SEED","MIX",true,7500)"), ElementsAre("job cccd"));
    EXPECT_THAT(wait(60s), IsEmpty());
  }
}

TEST_F(KawPow, APoolForEthashIsNamed) {
  log_in();
  notify(R"("SEED",true)");
  EXPECT_THAT(wait(5s), only("for ethash or etchash, but the algorithm is set to kawpow"));
  start();
  EXPECT_THAT(receive(R"({"id":1,"error":"Method not found"})"), only("this pool is for kawpow"));
}

}  // namespace
}  // namespace dagmine::pool
