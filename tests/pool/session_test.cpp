// What holds in every dialect: framing, verdicts, deadlines and limits.
#include "tests/pool/transcript.h"

namespace dagmine::pool {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::string job_line(const std::string& id, const std::string& extras = "") {
  return filled(R"({"method":"mining.notify","params":[")" + id + R"(","SEED","HEADER"])" + extras +
                "}");
}

class PoolSession : public testing::Test, public Transcript {
 protected:
  PoolSession() : Transcript(Dialect::ethereum_stratum) { start_mining(); }
};

TEST_F(PoolSession, AJobMayBeCutAtEveryByte) {
  for (const char byte : "\r\n \n" + job_line("a") + "\r") {
    EXPECT_THAT(feed({&byte, 1}), IsEmpty());
  }
  EXPECT_THAT(feed("\n"), ElementsAre("job a"));
}

TEST_F(PoolSession, OfJobsThatComeTogetherTheLastIsMined) {
  EXPECT_THAT(receive(job_line("a") + "\n" + job_line("b")), ElementsAre("job b"));
}

TEST_F(PoolSession, ALineMayHave64KiBAndNoMore) {
  std::string line = job_line("a");
  line.resize(65536, ' ');
  EXPECT_THAT(receive(line), ElementsAre("job a"));
  EXPECT_THAT(feed(line + " "), only("longer than 64 KiB"));
  EXPECT_THAT(receive(job_line("tail") + "\n"), IsEmpty());
  EXPECT_THAT(receive(job_line("b")), ElementsAre("job b"));
}

TEST_F(PoolSession, AnEndlessLineEndsTheSession) {
  feed(std::string(1 << 20, 'x'));
  EXPECT_THAT(feed("x"), only("ended: the pool sent over 1 MiB"));
}

TEST_F(PoolSession, NestingMayGo32DeepAndBracketsInStringsDoNotCount) {
  const auto nested = [](std::size_t depth) {
    return R"(,"x":)" + std::string(depth - 1, '[') + R"("[\"[")" + std::string(depth - 1, ']');
  };
  EXPECT_THAT(receive(job_line("a", nested(32))), ElementsAre("job a"));
  EXPECT_THAT(receive(job_line("b", nested(33))), only("warning: skipped a line"));
}

TEST_F(PoolSession, WarningsAreEscapedAndFew) {
  EXPECT_THAT(receive("\x1b[2J"), only(": \\x1b[2J"));
  EXPECT_THAT(receive("\x1b[2J"), IsEmpty());
  std::size_t warnings = 1;
  for (int i = 0; i < 100; ++i) warnings += receive(std::to_string(i)).size();
  EXPECT_EQ(warnings, 10U);
  now += 10min;
  EXPECT_THAT(receive("3"), only("warning"));
}

TEST_F(PoolSession, VerdictsAreReadInEveryFormThatPoolsUse) {
  const std::pair<std::string, const char*> cases[] = {
      {R"("result":true)", "accepted"},
      {R"("result":true,"error":null,"message":"ok")", "accepted"},
      {R"("result":false)", "rejected: no reason given"},
      {R"("result":true,"error":true)", "rejected: no reason given"},
      {R"("result":null,"error":{"code":22,"message":"Duplicate"})", "rejected: Duplicate"},
      {R"("error":[23,"Low\ndifficulty",null])", "rejected: Low\\x0adifficulty"},
      {R"("error":[24])", "rejected: error 24"},
      {R"("result":false,"data":{"code":23,"message":"Low"})", "rejected: Low"},
      {R"("error":["21","Old"])", "stale: Old"},
      {R"("error":"Stale share")", "stale: Stale share"},
      {R"("error":[20,"job not found"])", "stale: job not found"}};
  for (const auto& [members, expected] : cases) {
    start_mining();
    submit();
    EXPECT_THAT(receive(R"({"id":4,)" + members + "}"), ElementsAre(expected));
  }
}

TEST_F(PoolSession, RepliesMayComeOutOfOrderWithStringIdsAndCountOnce) {
  submit(1);
  now += 5ms;
  submit(2);
  now += 20ms;
  EXPECT_THAT(receive(R"({"id":"5","result":true})"), ElementsAre("accepted"));
  EXPECT_EQ(verdict.share.solution.nonce, 2U);
  EXPECT_EQ(verdict.round_trip, 20ms);
  EXPECT_THAT(receive(R"({"id":5,"result":false})"), IsEmpty());
  EXPECT_THAT(receive(R"({"id":4,"result":false})"), only("rejected"));
  EXPECT_EQ(verdict.share.solution.nonce, 1U);
}

TEST_F(PoolSession, RejectionsFromTheStartSuggestTheOtherAlgorithm) {
  for (int i = 0; i < 3; ++i) submit();
  receive(R"({"id":4,"result":false})");
  EXPECT_THAT(receive(R"({"id":5,"result":false})"), only("rejected"));
  EXPECT_THAT(receive(R"({"id":6,"result":false})").back(), HasSubstr("ethash and etchash"));
}

TEST_F(PoolSession, AShareWithNoAnswerEndsTheSessionAfterThirtySeconds) {
  submit();
  EXPECT_THAT(wait(29s), IsEmpty());
  EXPECT_THAT(wait(1s),
              ElementsAre("unanswered: no answer in 30 s", "ended: no answer to a share in 30 s"));
}

TEST_F(PoolSession, APoolThatAnswersOtherSharesIsKeptAndItsLateAnswerIgnored) {
  submit();
  now += 1s;
  submit();
  receive(R"({"id":5,"result":true})");
  EXPECT_THAT(wait(29s), ElementsAre("unanswered: no answer in 30 s"));
  EXPECT_THAT(receive(R"({"id":4,"result":true})"), IsEmpty());
}

TEST_F(PoolSession, SharesGetAVerdictWhenTheirConnectionIsGone) {
  submit();
  EXPECT_THAT(close(), ElementsAre(StartsWith("unanswered"), "ended: closed"));
  EXPECT_THAT(close(), IsEmpty());
  EXPECT_THAT(submit(), only("stale: not sent"));
  ++setup.connection;
  start();
  EXPECT_THAT(submit(), only("stale: not sent"));
}

TEST_F(PoolSession, AnOldIdMeansNothingOnANewConnection) {
  submit();
  close();
  start_mining();
  EXPECT_THAT(receive(R"({"id":4,"result":true})"), IsEmpty());
  submit();
  EXPECT_THAT(receive(R"({"id":4,"result":false})"), only("rejected"));
}

TEST_F(PoolSession, SharesThatWaitForAnAnswerAreBounded) {
  for (int i = 0; i < 1024; ++i) ASSERT_THAT(submit(i), only("mining.submit"));
  EXPECT_THAT(submit(), only("unanswered: not sent"));
  receive(R"({"id":4,"result":true})");
  EXPECT_THAT(submit(), only("mining.submit"));
}

TEST_F(PoolSession, ThreeMinutesWithoutAJobEndIt) {
  wait(179s);
  receive(job_line("a"));
  EXPECT_THAT(wait(179s), IsEmpty());
  EXPECT_THAT(wait(1s), ElementsAre("ended: no job in 180 s"));
}

TEST_F(PoolSession, OnlyTheFirstRequestOfAProbeHasAShortDeadline) {
  setup.is_probe = true;
  start();
  EXPECT_THAT(wait(5s), ElementsAre("ended: no answer to mining.subscribe in 5 s"));
  start();
  receive(R"({"id":1,"result":true})");
  EXPECT_THAT(wait(29s), IsEmpty());
  EXPECT_THAT(wait(1s), ElementsAre("ended: no answer to mining.authorize in 30 s"));
}

TEST_F(PoolSession, OnlyAnErrorWithAForeignIdAnswersTheLoginAndItsPasswordIsMasked) {
  setup.pool.password = "secret";
  start();
  receive(R"({"id":1,"result":true})");
  EXPECT_THAT(receive(R"({"id":999,"result":true})"), IsEmpty());
  EXPECT_THAT(receive(R"({"id":999,"error":"Bad password secret"})"),
              ElementsAre("ended: the login was refused: Bad password ***"));
}

TEST_F(PoolSession, RequestsFromThePoolAreAnsweredAndNotificationsAreNot) {
  EXPECT_THAT(receive(R"({"id":9,"method":"client.get_version"})"),
              ElementsAre(R"({"error":null,"id":9,"result":"miner/1.0"})"));
  EXPECT_THAT(receive(R"({"id":"q","method":"mining.novel"})"), only("Method not found"));
  EXPECT_THAT(receive(R"({"id":null,"method":"mining.novel"})"), IsEmpty());
}

TEST_F(PoolSession, ARedirectIsFollowedOnlyOnTheSameHost) {
  EXPECT_THAT(receive(R"({"method":"client.reconnect","params":["other.invalid","1"]})"),
              only("warning: ignored a redirect"));
  EXPECT_THAT(receive(R"({"method":"client.reconnect","params":["Pool.Example","5555"]})"),
              ElementsAre("ended: the pool asked for a new connection, to pool.example:5555"));
}

}  // namespace
}  // namespace dagmine::pool
