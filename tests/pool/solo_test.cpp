// Solo mining: the two node dialects line by line, and then the client against a node on loopback.
#include "tests/pool/client_fixture.h"
#include "tests/pool/support/node.h"
#include "tests/pool/transcript.h"

namespace dagmine::pool {
namespace {

using namespace std::chrono_literals;
using test::Node;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(GetWork, PollsTwiceASecondAndTakesOnlyChangedWorkForANewJob) {
  Transcript node(Dialect::get_work);
  EXPECT_THAT(node.start(),
              ElementsAre(R"({"id":1,"jsonrpc":"2.0","method":"eth_getWork","params":[]})"));
  EXPECT_THAT(node.receive(R"({"id":1,"result":["0xHEADER","0xSEED","0xff","0x7531"]})"),
              ElementsAre("logged in", filled("job HEADER")));
  EXPECT_EQ(node.job->height, 30001U);
  EXPECT_THAT(node.wait(499ms), IsEmpty());
  EXPECT_THAT(node.wait(1ms), only("eth_getWork"));
  EXPECT_THAT(node.receive(R"({"id":2,"result":["0xHEADER","0xSEED","0xff","0x7531"]})"),
              IsEmpty());
  EXPECT_THAT(node.submit(),
              ElementsAre(filled(R"({"id":3,"jsonrpc":"2.0","method":"eth_submitWork",)"
                                 R"("params":["0x0a3f00000012c4d0","0xHEADER","0xMIX"]})")));
  EXPECT_THAT(node.report(30'000'000), only(R"("eth_submitHashrate","params":["0x1c9c380",)"));
}

TEST(GetWork, ABlockThatTakesLongIsNotSilenceButANodeWithNoWorkPausesTheDevices) {
  Transcript node(Dialect::get_work);
  node.start();
  const std::string work = R"(,"result":["0xHEADER","0xSEED","0xff"]})";
  for (int id = 1; id <= 10; ++id) {
    node.receive(R"({"id":)" + std::to_string(id) + work);
    ASSERT_THAT(node.wait(1min), only("eth_getWork"));
  }
  EXPECT_THAT(node.receive(R"({"id":11,"error":{"code":-32000,"message":"no mining work yet"}})"),
              ElementsAre("warning: the node has no work: no mining work yet", "paused"));
  node.wait(1s);
  EXPECT_THAT(node.receive(R"({"id":12)" + work), only("job "));
}

TEST(GetBlockTemplate, SubmitsHeaderMixAndNonceAndTakesOnlyTrueForSuccess) {
  Transcript node(Dialect::get_block_template);
  EXPECT_THAT(node.start(), only("getblocktemplate"));
  node.receive(R"({"id":1,"result":{"pprpcheader":"HEADER","target":"ff","height":7501}})");
  ASSERT_TRUE(node.job);
  EXPECT_EQ(node.job->epoch.number, 1U);
  EXPECT_EQ(node.job->work.height, 7501U);
  EXPECT_THAT(node.submit(),
              ElementsAre(filled(R"({"id":2,"jsonrpc":"2.0","method":"pprpcsb",)"
                                 R"("params":["HEADER","MIX","0x0a3f00000012c4d0"]})")));
  EXPECT_THAT(node.receive(R"({"id":2,"result":"duplicate"})"), ElementsAre("rejected: duplicate"));
  node.submit();
  EXPECT_THAT(node.receive(R"({"id":3,"result":true,"error":null})"),
              ElementsAre("accepted", HasSubstr("getblocktemplate")));
}

TEST(GetWork, PollsAtOnceAfterABlockAndQuicklyUntilTheNextOne) {
  Transcript node(Dialect::get_work);
  node.start();
  node.receive(R"({"id":1,"result":["0xHEADER","0xSEED","0xff"]})");
  node.submit();
  EXPECT_THAT(node.receive(R"({"id":2,"result":true})"),
              ElementsAre("accepted", HasSubstr("eth_getWork")));
  node.receive(R"({"id":3,"result":["0xHEADER","0xSEED","0xff"]})");
  EXPECT_THAT(node.wait(50ms), only("eth_getWork"));
  EXPECT_THAT(node.receive(R"({"id":4,"result":["0xMIX","0xSEED","0xff"]})"), only("job "));
  EXPECT_THAT(node.wait(499ms), IsEmpty());
}

TEST(GetBlockTemplate, AFiroNodeIsToldTheRewardAddressAndCallsAGoodBlockADuplicate) {
  Transcript node(Dialect::get_block_template);
  node.setup.pool.algorithm = &algorithm_named("firopow");
  node.setup.pool.reward_address = "aFiro";
  EXPECT_THAT(node.start(), only(R"("method":"getblocktemplate","params":[{},"aFiro"])"));
  node.receive(R"({"id":1,"result":{"pprpcheader":"HEADER","target":"ff","height":100}})");
  EXPECT_THAT(node.submit(), only(R"(,"0x0a3f00000012c4d0"])"));
  EXPECT_EQ(node.receive(R"({"id":2,"result":"duplicate","error":null})").at(0), "accepted");
}

TEST(GetBlockTemplate, ANodeThatCannotWorkIsNamed) {
  const std::string help =
      R"json("error":{"code":-1,"message":"getblocktemplate ( request )"})json";
  const std::string work = R"("result":{"pprpcheader":"HEADER","target":"ff","height":100})";
  const std::array<std::string, 4> cases[] = {
      {"meowpow", "", help, "cannot mine solo on a Meowcoin node"},
      {"meowpow", "", R"("result":{"target":"ff","height":100})", "on a Meowcoin node"},
      {"kawpow", "", R"("error":{"code":-32601})", "cannot mine solo on a Quai node"},
      {"kawpow", "RAddress", help, R"(takes no "reward_address")"},
      {"firopow", "", work, "give --reward-address"},
      {"firopow", "typo", R"("error":{"code":-5,"message":"Invalid"})", R"(refused the "reward_)"},
  };
  for (const auto& [algorithm, address, reply, advice] : cases) {
    Transcript node(Dialect::get_block_template);
    node.setup.pool.algorithm = &algorithm_named(algorithm);
    node.setup.pool.reward_address = address;
    node.start();
    EXPECT_THAT(node.receive(R"({"id":1,)" + reply + "}"), only(advice));
    EXPECT_TRUE(node.ended.skips_retry);
  }
}

TEST(GetBlockTemplate, ANodeThatSyncsIsWaitedForAndOneWithNoAddressIsExplained) {
  Transcript node(Dialect::get_block_template);
  node.start();
  EXPECT_THAT(node.receive(R"({"id":1,"error":{"code":-10,"message":"downloading blocks"}})"),
              ElementsAre("logged in", HasSubstr("has no work: downloading blocks")));
  node.wait(1s);
  EXPECT_THAT(node.receive(R"({"id":2,"result":{"target":"ff","height":7501}})"),
              only("start the node with -miningaddress"));
}

class Solo : public ClientFixture {
 protected:
  Solo() { timing.poll = 1ms; }
};

TEST_F(Solo, MinesOnEitherNodeHoweverItFramesItsReplies) {
  using enum Node::Framing;
  for (const Dialect dialect : {Dialect::eth_proxy, Dialect::kawpow}) {
    settings.algorithm = &tiny(dialect);
    for (const Node::Framing framing : {kept_alive, chunked, until_close, closed_unannounced}) {
      const Node node(tiny(dialect), {.framing = framing});
      start({"http://" + node.address()});
      run_until([&] { return node.counts().polls >= 3; });
      ASSERT_EQ(jobs.size(), 1U);
      EXPECT_EQ(outcome_of(jobs[0]), Outcome::accepted);
      EXPECT_EQ(outcome_of(jobs[0], false), Outcome::rejected);
      EXPECT_THAT(failures, IsEmpty());
      EXPECT_EQ(node.connections() == 1, framing == kept_alive || framing == chunked);
    }
  }
}

TEST_F(Solo, LogsInWithBasicAuthentication) {
  // The example of RFC 7617.
  const Node node(tiny(), {.credentials = "QWxhZGRpbjpvcGVuIHNlc2FtZQ=="});
  EXPECT_THAT(first_try_at("http://" + node.address()), HasSubstr("401; check the user"));
  settings.user = "Aladdin";
  settings.password = "open sesame";
  EXPECT_EQ(first_try_at("http://" + node.address()), "mines");
}

TEST_F(Solo, ANodeOfAnotherAlgorithmAndAStratumPortAreNamed) {
  const Node node(tiny(Dialect::kawpow), {});
  EXPECT_THAT(first_try_at("http://" + node.address()), HasSubstr("that it is for ethash-tiny"));
  const demo::Server pool(tiny(), tiny_epoch(0), speaking(std::nullopt));
  EXPECT_THAT(first_try_at("http://127.0.0.1:" + std::to_string(pool.port())),
              HasSubstr("if this is a stratum port"));
}

TEST_F(Solo, ABlockIsLoggedInFullAndSentUntilTheNodeAnswers) {
  const Node node(tiny(), {.lost_blocks = 5});
  ASSERT_EQ(first_try_at("http://" + node.address()), "mines");
  const JobPtr job = jobs[0];
  EXPECT_EQ(outcome_of(job), Outcome::accepted);
  EXPECT_EQ(node.counts().blocks, 1);
  const Solution solution = solve(*job);
  EXPECT_THAT(notices,
              ElementsAre(AllOf(HasSubstr("height 1234"), HasSubstr(to_hex(job->work.header)),
                                HasSubstr(nonce_to_hex(solution.nonce)),
                                HasSubstr(to_hex(solution.proof)))));
  stop(1h);
  EXPECT_EQ(verdicts.size(), 1U);
}

TEST_F(Solo, ABlockForADeadNodeIsGivenUpInTheEndWhileTheBackupIsMined) {
  std::optional<Node> node(std::in_place, tiny(), Node::Options{});
  const demo::Server backup(tiny(), tiny_epoch(0), speaking(std::nullopt));
  timing.resend = 50ms;
  start({"http://" + node->address(), backup.url()});
  await_job_of(0);
  const JobPtr job = jobs[0];
  node.reset();
  await_job_of(1);
  const Clock::time_point found = Clock::now();
  EXPECT_NE(outcome_of(job), Outcome::accepted);
  EXPECT_THAT(verdicts[0].reason, HasSubstr(nonce_to_hex(solve(*job).nonce)));
  EXPECT_GE(Clock::now() - found, timing.resend);
  EXPECT_EQ(outcome_of(jobs.back()), Outcome::accepted);
}

}  // namespace
}  // namespace dagmine::pool
