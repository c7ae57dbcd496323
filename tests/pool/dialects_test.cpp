// The dialects with a login of their own, on the wire: eth-proxy, EthereumStratum/2.0.0, Iron Fish.
#include "tests/pool/transcript.h"

namespace dagmine::pool {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

class Proxy : public testing::Test, public Transcript {
 protected:
  Proxy() : Transcript(Dialect::eth_proxy) {}
};

TEST_F(Proxy, LogsInAsksForAJobAndSubmitsTheWholeNonce) {
  EXPECT_THAT(start(), ElementsAre(R"({"id":1,"jsonrpc":"2.0","method":"eth_submitLogin",)"
                                   R"("params":["WALLET","x"],"worker":"rig1"})"));
  EXPECT_THAT(
      receive(R"({"id":1,"jsonrpc":"2.0","result":true})"),
      ElementsAre("logged in", R"({"id":2,"jsonrpc":"2.0","method":"eth_getWork","params":[]})"));
  EXPECT_THAT(receive(R"({"id":2,"result":["0xHEADER","0xSEED","0x1FF"]})"),
              ElementsAre(filled("job HEADER")));
  EXPECT_EQ(to_hex(job->work.target.boundary), std::string(61, '0') + "1ff");
  EXPECT_EQ(job->epoch.number, 1U);
  EXPECT_THAT(submit(0x00ab0000000002bd),
              ElementsAre(filled(R"({"id":3,"jsonrpc":"2.0","method":"eth_submitWork","params":)"
                                 R"(["0x00ab0000000002bd","0xHEADER","0xMIX"],"worker":"rig1"})")));
}

TEST_F(Proxy, ReportsItsHashrateOnceLoggedInAndIgnoresTheAnswer) {
  setup.rig_id = *parse_hash(filled("MIX"));
  start();
  EXPECT_THAT(report(1), IsEmpty());
  start_mining();
  EXPECT_THAT(report(30'000'000),
              ElementsAre(filled(R"({"id":3,"jsonrpc":"2.0","method":"eth_submitHashrate",)"
                                 R"("params":["0x1c9c380","0xMIX"],"worker":"rig1"})")));
  EXPECT_THAT(receive(R"({"id":3,"error":"no"})"), IsEmpty());
}

TEST_F(Proxy, AJobWithTheIdOfAShareIsNotItsVerdict) {
  start_mining();
  submit();
  EXPECT_THAT(receive(R"({"id":3,"result":["MIX","SEED0","ff"]})"), ElementsAre(filled("job MIX")));
  EXPECT_THAT(receive(R"({"id":3,"result":true})"), ElementsAre("accepted"));
}

TEST_F(Proxy, AFourthElementIsAHeightWithItsPrefixAndANoncePrefixWithout) {
  start_mining();
  receive(R"({"result":["0xHEADER","0xSEED","0xff","0x007531","more"]})");
  EXPECT_EQ(job->height, 30001U);
  EXPECT_EQ(job->extranonce, Extranonce{});
  receive(R"({"result":["0xHEADER","0xSEED","0xff","007531"]})");
  EXPECT_EQ(job->height, std::nullopt);
  EXPECT_EQ(job->extranonce, (Extranonce{0x7531, 6}));
  EXPECT_THAT(submit(0x0075310000000001), only("0x0075310000000001"));
}

TEST_F(Proxy, AWorkerIsSplitOffOnlyAfterAWallet) {
  const std::string wallet = "0x" + std::string(40, 'A');
  setup.pool.worker = "";
  setup.pool.user = wallet + ".rig.2";
  EXPECT_THAT(start(), only(wallet + R"(","x"],"worker":"rig.2"})"));
  setup.pool.user = "account.rig2";
  EXPECT_THAT(start(), only(R"(["account.rig2","x"]})"));
}

TEST_F(Proxy, APoolWithNoWorkYetIsWaitedFor) {
  start();
  receive(R"({"id":1,"result":true})");
  EXPECT_THAT(receive(R"({"id":2,"result":null,"error":{"code":0,"message":"Work not ready"}})"),
              only("warning: the pool has no job yet: Work not ready"));
  EXPECT_THAT(receive(R"({"id":0,"result":["0xHEADER","0xSEED","0x0"]})"), only("skipped a job"));
  EXPECT_THAT(receive(R"({"id":0,"result":["0xHEADER","0xSEED","0xff"]})"), only("job a"));
}

class Stratum2 : public testing::Test, public Transcript {
 protected:
  Stratum2() : Transcript(Dialect::ethereum_stratum_2) {}

  Lines greet(const std::string& terms) {
    start();
    return receive(R"({"id":1,"result":{"proto":"EthereumStratum/2.0.0",)" + terms + "}}");
  }

  /// The first share's id is then 4.
  void log_in(const std::string& terms = R"("timeout":"b4")") {
    greet(terms);
    receive(R"({"id":2,"result":"s-77"})");
    receive(R"({"id":3,"result":"w-5"})");
    set(R"("epoch":"c3","target":"112e0be8","algo":"ethash","extranonce":"0a3f")");
    notify();
  }

  Lines set(const std::string& terms) {
    return receive(R"({"method":"mining.set","params":{)" + terms + "}}");
  }

  Lines notify() {
    return receive(R"({"method":"mining.notify","params":["j","59439a","HEADER","0"]})");
  }
};

TEST_F(Stratum2, LogsInTakesAJobAndSubmitsWithItsToken) {
  EXPECT_THAT(start(),
              ElementsAre(R"({"id":1,"method":"mining.hello","params":{"agent":"miner/1.0","host":)"
                          R"("pool.example","port":"115c","proto":"EthereumStratum/2.0.0"}})"));
  EXPECT_THAT(greet(R"("encoding":"plain")"),
              ElementsAre(R"({"id":2,"method":"mining.subscribe"})"));
  EXPECT_THAT(receive(R"({"id":2,"result":"s-77"})"),
              ElementsAre(R"({"id":3,"method":"mining.authorize","params":["WALLET.rig1","x"]})"));
  EXPECT_THAT(receive(R"({"id":3,"result":"w-5"})"), ElementsAre("logged in"));
  EXPECT_THAT(notify(), only("before any epoch"));
  log_in();
  EXPECT_EQ(job->epoch.number, 195U);
  EXPECT_EQ(job->height, 5'850'010U);
  EXPECT_EQ(to_hex(job->work.target.boundary), std::string(56, '0') + "112e0be8");
  EXPECT_THAT(
      submit(),
      ElementsAre(R"({"id":4,"method":"mining.submit","params":["j","00000012c4d0","w-5"]})"));
  EXPECT_THAT(report(30'000'000),
              ElementsAre(R"({"id":5,"method":"mining.hashrate","params":["1c9c380","w-5"]})"));
}

TEST_F(Stratum2, TermsChangeOneAtATimeFromTheNextJobOn) {
  log_in();
  EXPECT_THAT(set(R"("target":"ff")"), IsEmpty());
  EXPECT_THAT(set(R"("epoch":"ffffffff")"), only("skipped an epoch"));
  notify();
  EXPECT_EQ(job->extranonce, (Extranonce{0x0a3f, 4}));
  EXPECT_EQ(job->work.target.boundary.bytes.back(), 0xff);
  set(R"("extranonce":"")");
  notify();
  EXPECT_EQ(job->extranonce, Extranonce{});
  EXPECT_THAT(set(R"("algo":"etchash")"), only(R"(jobs are for "etchash")"));
}

TEST_F(Stratum2, TheCodeOfAnErrorGivesTheVerdict) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "accepted"},
      {R"(,"error":{"code":201,"message":"Fine"})", "accepted"},
      {R"(,"error":{"code":202,"message":"Late"})", "stale: Late"},
      {R"(,"error":{"code":406,"message":"Bad nonce"})", "rejected: Bad nonce"}};
  for (const auto& [members, expected] : cases) {
    log_in();
    submit();
    EXPECT_THAT(receive(R"({"id":4)" + members + "}"), ElementsAre(expected));
  }
  submit();
  EXPECT_THAT(receive(R"({"id":5,"error":{"code":500,"message":"Down"}})"),
              ElementsAre("rejected: Down", "ended: the pool reports a fault: Down"));
  EXPECT_TRUE(ended.skips_retry);
}

TEST_F(Stratum2, SendsANoopInHalfTheTimeoutHoweverThatIsWritten) {
  for (const char* terms : {R"("timeout":"3c")", R"("timeout":60)"}) {
    log_in(terms);
    EXPECT_THAT(wait(29s), IsEmpty());
    EXPECT_THAT(wait(1s), ElementsAre(R"({"id":4,"method":"mining.noop"})"));
    EXPECT_THAT(wait(30s), only("mining.noop"));
  }
}

TEST_F(Stratum2, IdsWrapAt65535) {
  log_in();
  for (int id = 4; id < 65535; ++id) static_cast<void>(session->report(1, now));
  EXPECT_THAT(submit(1), only(R"({"id":65535,)"));
  EXPECT_THAT(submit(2), only(R"({"id":1,)"));
  EXPECT_THAT(receive(R"({"id":1})"), ElementsAre("accepted"));
  EXPECT_EQ(verdict.share.solution.nonce, 2U);
  EXPECT_THAT(receive(R"({"id":65535})"), ElementsAre("accepted"));
}

TEST_F(Stratum2, GzipAGoodbyeAndARedirectEndTheSession) {
  EXPECT_THAT(greet(R"("encoding":"gzip")"), only("ended: the pool wants gzip"));
  log_in();
  EXPECT_THAT(receive(R"({"method":"mining.bye"})"), only("ended"));
  log_in();
  receive(R"({"method":"mining.reconnect","params":{"host":"pool.example","port":"d80"}})");
  EXPECT_EQ(ended.next_server, (HostPort{"pool.example", 3456}));
}

class IronFish : public testing::Test, public Transcript {
 protected:
  IronFish() : Transcript(Dialect::iron_fish) {}

  Lines say(const std::string& method, const std::string& body) {
    return receive(R"({"id":2,"method":"mining.)" + method + R"(","body":{)" + body + "}}");
  }

  Lines notify(const std::string& digits) {
    return say("notify", R"("miningRequestId":0,"header":")" + digits + '"');
  }

  void log_in() {
    start();
    say("subscribed", R"("clientId":1,"xn":"0001")");
    say("set_target", R"("target":"MIX")");
    notify(header);
  }

  const std::string header =
      std::string(64, '1') + "40420f00" + std::string(272, '2') + std::string(16, '0');
};

TEST_F(IronFish, LogsInTakesAJobAndMatchesAVerdictByTheIdInItsBody) {
  EXPECT_THAT(start(), ElementsAre(R"({"body":{"agent":"miner/1.0","extend":["mining.submitted"],)"
                                   R"("name":"rig1","publicAddress":"WALLET","version":3},)"
                                   R"("id":1,"method":"mining.subscribe"})"));
  EXPECT_THAT(say("subscribed", R"("clientId":1,"xn":"0001")"), ElementsAre("logged in"));
  EXPECT_THAT(notify(header), IsEmpty());
  EXPECT_THAT(say("set_target", R"("target":"MIX")"), ElementsAre("job 0"));
  EXPECT_EQ(to_hex(job->work.whole_header()), header);
  EXPECT_EQ(job->height, 1'000'000U);
  EXPECT_EQ(job->extranonce, (Extranonce{1, 4}));
  EXPECT_THAT(submit(0x00010000000003ec),
              ElementsAre(R"({"body":{"miningRequestId":0,"randomness":"00010000000003ec"},)"
                          R"("id":2,"method":"mining.submit"})"));
  submit();
  EXPECT_THAT(say("submitted", R"("id":3,"result":false,"message":"stale")"), only("stale: stale"));
  EXPECT_THAT(say("submitted", R"("id":2,"result":true)"), ElementsAre("accepted"));
}

TEST_F(IronFish, AWorkerIsSplitOffOnlyAfterAnAddress) {
  setup.pool.worker = "";
  setup.pool.user = filled("MIX.rig2");
  EXPECT_THAT(start(), only(filled(R"("name":"rig2","publicAddress":"MIX",)")));
  setup.pool.user = "ACCOUNT.rig2";
  EXPECT_THAT(start(), only(R"(],"publicAddress":"ACCOUNT.rig2",)"));
}

TEST_F(IronFish, PausesWhenToldAndNeedsNoVerdictsAndSendsNothingElse) {
  log_in();
  EXPECT_THAT(notify(header + "00"), only("skipped a job"));
  EXPECT_THAT(receive(R"({"id":56,"method":"mining.wait_for_work"})"), ElementsAre("paused"));
  EXPECT_THAT(say("novel", ""), IsEmpty());
  EXPECT_THAT(report(5), IsEmpty());
  submit();
  EXPECT_THAT(wait(30s), only("unanswered"));
}

TEST_F(IronFish, ABanIsHeardOutAndAnotherKindOfPoolIsNamed) {
  start();
  EXPECT_THAT(receive(R"({"id":9,"error":{"id":1,"message":"Bad address"}})"), IsEmpty());
  EXPECT_THAT(say("disconnect", R"("message":"Bad address","bannedUntil":1750000000000)"),
              only("ended: the pool hung up: Bad address"));
  EXPECT_EQ(ended.banned_until->time_since_epoch(), 1'750'000'000s);
  start();
  EXPECT_THAT(receive(R"({"id":1,"result":[null,"0a"]})"), only("this pool is for fishhash"));
}

}  // namespace
}  // namespace dagmine::pool
