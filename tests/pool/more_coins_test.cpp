// Ergo, Conflux, Zano and Karlsen on the wire. The Ergo and Conflux jobs are real ones.
#include "pool/net/http.h"
#include "pool/session/message.h"
#include "tests/pool/transcript.h"

namespace dagmine::pool {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string target_of(const Transcript& pool) {
  return to_hex(pool.job->work.target.boundary);
}

std::string notify(const std::string& params) {
  return R"({"id":null,"method":"mining.notify","params":[)" + params + "]}";
}

Lines set_difficulty(Transcript& pool, const std::string& value) {
  return pool.receive(R"({"method":"mining.set_difficulty","params":[)" + value + "]}");
}

class Ergo : public testing::Test, public Transcript {
 protected:
  Ergo() : Transcript(Dialect::ergo) {}

  void log_in() {
    EXPECT_THAT(start(), only(R"("mining.subscribe","params":["miner/1.0"])"));
    receive(R"({"id":1,"result":[[["mining.set_difficulty","5c1d"]],"996e",6],"error":null})");
    receive(R"({"id":2,"result":true,"error":null})");
  }

  Lines give(const std::string& target, const std::string& height = "1415098") {
    return receive(notify(R"("7e21",)" + height + R"(,")" + message + R"(","","","00000002",)" +
                          target + R"(,"",true)"));
  }

  std::string message = "6f109ba5226d1e0814cdeec79f1231d1d48196b5979a6d816e3621a1ef47ad80";
};

TEST_F(Ergo, TakesTheTargetOfTheJobWhateverTheDifficultyAndSendsBothFormsOfTheNonce) {
  log_in();
  const std::string target = "28948022309329048855892746252171976963209391069768726095651290785380";
  for (const std::string& written : {'"' + target + '"', target}) {
    EXPECT_THAT(set_difficulty(*this, "4294967296"), IsEmpty());
    ASSERT_THAT(give(written), testing::Contains("job 7e21"));
    EXPECT_EQ(target_of(*this), "0000000112e0be826d694b2e62d01511f12a60609e6058143d609a1a1444a663");
  }
  const Algorithm& algorithm = *job->algorithm;
  const Solution share = reference_solution(algorithm, {dataset_of(algorithm, job->epoch)},
                                            job->work, 0x996e0000c602ccf7);
  EXPECT_TRUE(job->work.target.is_met_by(share.final_hash));
  EXPECT_EQ(job->extranonce, (Extranonce{0x996e, 4}));
  EXPECT_THAT(submit(job, share),
              only(R"(["WALLET.rig1","7e21","0000c602ccf7","undefined","996e0000c602ccf7"])"));
}

TEST_F(Ergo, AServerWhoseDifficultyIsAMultiplierGetsAHint) {
  log_in();
  set_difficulty(*this, "100000");
  EXPECT_THAT(receive(notify(R"("j",5,"HEADER","","",3,"1000","",true)")), ElementsAre("job j"));
  EXPECT_THAT(give("1000"), ElementsAre(HasSubstr("difficulty_multiplies"), "job 7e21"));
}

TEST_F(Ergo, TheDifficultyMultipliesTheTargetOnlyOnRequestAndZeroMeansOne) {
  setup.pool.difficulty_multiplies = true;
  log_in();
  for (const auto& [difficulty, last_digits] :
       {std::pair{"0", "0ff"}, {"3", "2ff"}, {"2.5", "1ff"}}) {
    set_difficulty(*this, difficulty);
    give(R"("0256")");
    EXPECT_EQ(target_of(*this), std::string(61, '0') + last_digits);
  }
  give("1" + std::string(77, '0'));
  EXPECT_EQ(job->work.target, Target::easiest());
}

TEST_F(Ergo, ASenselessJobOrOneOfAnotherChainIsNamedAndTheNextIsMined) {
  const auto after_login = [&](const std::function<Lines()>& bad) {
    log_in();
    Lines lines = bad();
    EXPECT_THAT(give("1000"), ElementsAre("job 7e21"));
    EXPECT_THAT(wait(1min), IsEmpty());
    return lines;
  };
  for (const char* target : {"0", "1", "-5", "1e60", R"("0x10")", "null"}) {
    EXPECT_THAT(after_login([&] { return give(target); }), only("malformed")) << target;
  }
  EXPECT_THAT(after_login([&] { return give(std::string(78, '9')); }), only("malformed"));
  EXPECT_THAT(after_login([&] { return give("1000", "4294967296"); }), only("height 4294967296"));
  for (const auto& [params, chain] :
       {std::pair{R"("j","HEADER","SEED","ff",true,7501,"1b01")", "kawpow"},
        {R"("j","SEED","HEADER",true)", "ethash or etchash"},
        {R"("j","2302785","0xHEADER","0xff")", "octopus"},
        {R"("j",[1,2,3,4],5)", "fishhashplus"}}) {
    const std::string line = notify(params);
    EXPECT_THAT(after_login([&] { return receive(line); }),
                only(std::string("jobs are for ") + chain));
  }
}

TEST(ErgoJob, IsNamedInAnEthashSession) {
  Transcript pool(Dialect::ethereum_stratum);
  pool.start_mining();
  EXPECT_THAT(pool.receive(notify(R"("j",1415098,"HEADER","","",3,"1000","",true)")),
              only("jobs are for autolykos2, but the algorithm is set to ethash"));
}

/// What the session hears of this HTTP reply to its request.
Lines answer(Transcript& node, const std::string& request, int status, const std::string& body) {
  HttpReplyReader reader(request);
  reader.feed("HTTP/1.1 " + std::to_string(status) + " X\r\nContent-Length: " +
              std::to_string(filled(body).size()) + "\r\n\r\n" + filled(body));
  return node.feed(reader.line());
}

TEST(ErgoNode, GivesATargetOfSixtyDigitsExactlyAndTakesANonceAlone) {
  Transcript node(Dialect::ergo_node);
  const Settings settings{.url = parse_url("http://127.0.0.1:9053/")};
  const std::string poll = node.start().at(0);
  EXPECT_THAT(http_request(settings, "a", poll),
              testing::StartsWith("GET /mining/candidate HTTP/1.1\r\n"));
  answer(node, poll, 200,
         "{\n \"msg\" : \"HEADER\",\n \"b\" : "
         "673325341337428566300375002173317449389022570070115754839768149,\n \"h\" : 1761792,\n "
         "\"pk\" : \"02\"\n}");
  ASSERT_TRUE(node.job);
  EXPECT_EQ(target_of(node), "000000000001a302ea5d3176001a302ea5d3176001a0ee72dc4a2947f7c9fc54");
  EXPECT_EQ(node.job->height, 1761792);

  const std::string solution = node.submit(0xd947863366aa9fc8).at(0);
  EXPECT_THAT(http_request(settings, "a", solution),
              testing::AllOf(testing::StartsWith("POST /mining/solution "),
                             testing::EndsWith("\r\n\r\n{\"n\":\"d947863366aa9fc8\"}\n")));
  EXPECT_THAT(answer(node, solution, 200, "OK"),
              ElementsAre("accepted", HasSubstr("/mining/candidate")));
  EXPECT_THAT(answer(node, node.submit().at(0), 400,
                     R"({"error":400,"reason":"bad.request","detail":"Invalid solution"})"),
              ElementsAre("rejected: Invalid solution"));
}

TEST(ErgoNode, AProxysFormIsReadAndNoWorkPausesAndAMissingRouteIsNamed) {
  Transcript node(Dialect::ergo_node);
  const std::string work = R"({"msg":"HEADER","b":4096,"height":5,"extraNonce1":"ab"})";
  answer(node, node.start().at(0), 200, work);
  EXPECT_EQ(node.job->extranonce, (Extranonce{0xab, 2}));
  EXPECT_THAT(answer(node, node.wait(1s).at(0), 200, work), IsEmpty());
  EXPECT_THAT(answer(node, node.wait(1s).at(0), 200, "{}"),
              ElementsAre(HasSubstr("no work"), "paused"));
  EXPECT_THAT(answer(node, node.wait(1s).at(0), 500, R"({"reason":"syncing","detail":null})"),
              only("the node has no work: syncing"));
  EXPECT_THAT(answer(node, node.wait(1s).at(0), 404, "<html>"), only("useExternalMiner"));
}

class Conflux : public testing::Test, public Transcript {
 protected:
  Conflux() : Transcript(Dialect::conflux) { log_in(); }

  void log_in() {
    EXPECT_THAT(start(), only(R"("mining.subscribe","params":["WALLET.rig1","x"])"));
    receive(R"({"jsonrpc":"2.0","result":true,"id":1})");
  }

  Lines give(const std::string& height, const std::string& target, const std::string& rest = "") {
    return receive(R"({"id":2,"method":"mining.notify","params":["86cef644",)" + height +
                   R"(,"0x)" + header + R"(",)" + target + "]" + rest + "}");
  }

  std::string header = "817ded7e4677f7fd952632a7e37a0e969863b286fb1b14a7ff20bc62e832a8e2";
};

TEST_F(Conflux, ReadsATargetWithNoLeadingZerosAndAnswersNoNotification) {
  ASSERT_THAT(
      give(R"("2302785")", R"("0x55e63b88c2)" + std::string(48, '0') + '"', R"(,"xn":"30")"),
      ElementsAre("job 86cef644"));
  EXPECT_EQ(target_of(*this), "00000055e63b88c1" + std::string(48, 'f'));
  EXPECT_EQ(job->epoch.number, 4);
  EXPECT_EQ(job->extranonce, (Extranonce{0x30, 2}));
  EXPECT_THAT(submit(0x30000000002978da),
              only(R"(["WALLET.rig1","86cef644","0x30000000002978da","0x)" + header + R"("])"));
  // A job whose id is that of the share is no verdict.
  EXPECT_THAT(give("2302786", R"("0xff")", R"(,"xn":"a1b2c3")"), ElementsAre("job 86cef644"));
  EXPECT_EQ(job->extranonce, (Extranonce{0xa1b2c3, 6}));
}

TEST_F(Conflux, ReadsEveryFormOfAVerdict) {
  give("5", R"("0xff")");
  int id = 1;
  for (const auto& [result, outcome] :
       {std::pair{"[true]", "accepted"},
        {"true", "accepted"},
        {R"(["true"])", "accepted"},
        {R"([false,"Solution for a stale job!"])", "stale: Solution for a stale job!"},
        {R"(["false","Incorrect nonce"])", "rejected: Incorrect nonce"},
        {"[]", "rejected: no reason given"}}) {
    submit();
    EXPECT_THAT(receive(R"({"id":)" + std::to_string(++id) + R"(,"result":)" + result + "}"),
                ElementsAre(outcome));
  }
}

TEST_F(Conflux, ASenselessJobOrOneOfAnotherChainIsNamedAndTheNextIsMined) {
  const std::string target = R"("0xff")";
  for (const auto& [params, cause] :
       {std::pair{R"("j","5","0xHEADER","0x1")", "malformed target"},
        {R"("j","-5","0xHEADER","0xff")", "malformed height"},
        {R"("j","5","0x12","0xff")", "malformed header"},
        {R"("j","99999999999","0xHEADER","0xff")", "height 99999999999"},
        {R"("j","HEADER","SEED","ff",true,7501,"1b01")", "jobs are for kawpow"},
        {R"("j","SEED","HEADER",true)", "jobs are for ethash or etchash"}}) {
    log_in();
    EXPECT_THAT(receive(notify(params)), only(cause));
    EXPECT_THAT(give("5", target), ElementsAre("job 86cef644"));
    EXPECT_THAT(wait(1min), IsEmpty());
  }
}

TEST_F(Conflux, ARefusedLoginOrAnotherChainsAnswerEndsTheSession) {
  start();
  EXPECT_THAT(receive(R"({"id":1,"result":false})"), only("the login was refused"));
  for (const std::string answer :
       {R"("result":[null,"0a3f"])", R"("result":[true,"EthereumStratum/1.0.0"])",
        R"("error":{"code":-32601})"}) {
    start();
    EXPECT_THAT(receive(R"({"id":1,)" + answer + "}"), only("check that this pool is for octopus"));
  }
}

TEST_F(Conflux, ANullPrefixIsNoneAndAMalformedOneCostsOnlyItsJob) {
  EXPECT_THAT(give("5", R"("0xff")", R"(,"xn":"zz")"), only("malformed prefix"));
  EXPECT_THAT(give("5", R"("0xff")", R"(,"xn":null)"), ElementsAre("job 86cef644"));
}

TEST(Zano, GoesByTheHeightAndPausesWhileTheNodeSyncs) {
  Transcript pool(Dialect::zano);
  EXPECT_THAT(pool.start(), only("eth_submitLogin"));
  pool.receive(R"({"id":1,"result":true})");
  EXPECT_THAT(pool.receive(R"({"result":["0xHEADER","0xSEED","0xff"]})"),
              only("a job with no height"));
  const std::string work =
      R"({"jsonrpc":"2.0","result":["0xHEADER","0xSEED","0xff","0x0000000000007562"]})";
  EXPECT_THAT(pool.receive(work), only("job "));
  EXPECT_EQ(pool.job->work.height, 30050);
  EXPECT_EQ(pool.job->epoch.number, 1);
  EXPECT_THAT(
      pool.submit(),
      only(filled(R"("eth_submitWork","params":["0x0a3f00000012c4d0","0xHEADER","0xMIX"])")));
  EXPECT_THAT(pool.receive(R"({"result":[]})"), ElementsAre(HasSubstr("syncing"), "paused"));
  EXPECT_THAT(pool.wait(1s), only("eth_getWork"));
  EXPECT_THAT(pool.receive(work), only("job "));
}

class Karlsen : public testing::Test, public Transcript {
 protected:
  Karlsen() : Transcript(Dialect::karlsen) {
    setup.pool.user = "karlsen:WALLET";
    EXPECT_THAT(start(), only(R"(["miner/1.0","EthereumStratum/1.0.0"])"));
    EXPECT_THAT(receive(R"({"id":1,"result":[true,"EthereumStratum/1.0.0"],"error":null})"),
                only(R"(["karlsen:WALLET.rig1","x"])"));
    receive(R"({"id":2,"result":true,"error":null})");
    receive(R"({"id":null,"jsonrpc":"2.0","method":"set_extranonce","params":["0a3f"]})");
  }

  /// The bytes e0 to ff, and the time 1798000000000.
  std::string start_of_header =
      "e0e1e2e3e4e5e6e7e8e9eaebecedeeeff0f1f2f3f4f5f6f7f8f9fafbfcfdfeff00bc26a1a2010000";
};

TEST_F(Karlsen, ReadsUnsignedNumbersOrHexAndAnswersNoNotification) {
  EXPECT_THAT(
      receive(R"({"id":7,"method":"mining.notify","params":["7",[16710296238643405280,)"
              R"(17289017621348018664,17867739004052632048,18446460386757245432],1798000000000]})"),
      ElementsAre("job 7"));
  const Work work = job->work;
  EXPECT_EQ(to_hex(work.whole_header()), start_of_header + std::string(80, '0'));
  EXPECT_EQ(job->extranonce, (Extranonce{0x0a3f, 4}));
  EXPECT_THAT(submit(0x0a3f000000000037),
              only(R"(["karlsen:WALLET.rig1","7","0a3f000000000037"])"));
  EXPECT_THAT(receive(notify(R"("8",")" + start_of_header + '"')), ElementsAre("job 8"));
  EXPECT_EQ(job->work, work);
  EXPECT_THAT(receive(notify(R"("9",[1,2,3,18446744073709551616],5)")), only("malformed"));
}

TEST_F(Karlsen, EachDifficultyAppliesAtOnceWithNoFactorOf0xffff) {
  receive(notify(R"("7",[1,2,3,4],5)"));
  for (const auto& [difficulty, start] : {std::pair{"1", "00000001"}, {"0.0625", "00000010"}}) {
    EXPECT_THAT(set_difficulty(*this, difficulty), ElementsAre("job 7"));
    EXPECT_EQ(target_of(*this), start + std::string(56, '0'));
  }
}

TEST(Message, KeepsEveryDigitOfALargeNumberAndLeavesStringsAndFractionsAlone) {
  const Json message =
      parse_message(
          R"({"a":[18446744073709551615,18446744073709551616],"b":"\" 99999999999999999999 \\",)"
          R"("c":0.333333333333333333333333,"d":100000000000000000000.0})")
          .value();
  EXPECT_EQ(message["a"], Json::array({UINT64_MAX, "18446744073709551616"}));
  EXPECT_EQ(message["b"], R"(" 99999999999999999999 \)");
  EXPECT_DOUBLE_EQ(message["c"], 1.0 / 3);
  EXPECT_DOUBLE_EQ(message["d"], 1e20);
}

}  // namespace
}  // namespace dagmine::pool
