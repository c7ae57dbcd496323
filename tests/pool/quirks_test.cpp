// What third-party pools do that no standard foresees.
#include "tests/pool/transcript.h"

namespace dagmine::pool {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

constexpr const char* stratum_job =
    R"({"method":"mining.notify","params":["7e21","SEED","HEADER",true]})";

TEST(EthProxyQuirks, APoolThatNeverPushesIsAskedAgainAndAgain) {
  Transcript pool(Dialect::eth_proxy);
  pool.start_mining();
  EXPECT_THAT(pool.wait(500ms), only("eth_getWork"));
  EXPECT_THAT(pool.receive(R"({"id":3,"result":["0xHEADER","0xSEED","0xffff"]})"), IsEmpty());
  EXPECT_THAT(pool.wait(500ms), only("eth_getWork"));
  EXPECT_THAT(pool.receive(R"({"id":0,"result":["0xMIX","0xSEED","0xffff"]})"),
              only(filled("job MIX")));
  EXPECT_THAT(pool.wait(500ms), only("eth_getWork"));
  EXPECT_THAT(pool.wait(4s), IsEmpty()) << "one request waits for its answer";
  EXPECT_THAT(pool.wait(1s), only("eth_getWork"));
}

TEST(EthProxyQuirks, APoolThatPushesIsAskedOnlyWhenItHasStopped) {
  Transcript pool(Dialect::eth_proxy);
  pool.start_mining();
  pool.receive(R"({"id":0,"result":["0xMIX","0xSEED","0xffff"]})");
  EXPECT_THAT(pool.wait(59s), IsEmpty());
  EXPECT_THAT(pool.wait(1s), only("eth_getWork"));
}

TEST(EthProxyQuirks, APoolThatDoesNotKnowTheRequestIsNotAskedAgain) {
  Transcript pool(Dialect::eth_proxy);
  pool.start();
  pool.receive(R"({"id":1,"result":true})");
  pool.receive(R"({"id":2,"error":{"code":20,"message":"Unsupported request eth_getWork"}})");
  EXPECT_THAT(pool.wait(1min), IsEmpty());
}

TEST(Extranonce, ReachesAJobThatCameBeforeIt) {
  Transcript stratum(Dialect::ethereum_stratum);
  stratum.start();
  stratum.receive(stratum_job);
  stratum.receive(R"({"id":1,"result":[[],"0a3f"]})");
  stratum.receive(R"({"id":2,"result":true})");
  EXPECT_EQ(stratum.job->extranonce, (Extranonce{0x0a3f, 4}));
  stratum.receive(R"({"method":"mining.set_difficulty","params":[0.5]})");
  EXPECT_EQ(stratum.job->extranonce, (Extranonce{0x0a3f, 4}));

  Transcript iron(Dialect::iron_fish);
  iron.start();
  iron.receive(R"({"method":"mining.set_target","body":{"target":"HEADER"}})");
  iron.receive(R"({"method":"mining.notify","body":{"miningRequestId":1,"header":")" +
               std::string(360, '0') + R"("}})");
  iron.receive(R"({"method":"mining.subscribed","body":{"xn":"0001"}})");
  EXPECT_EQ(iron.job->extranonce, (Extranonce{1, 4}));
}

TEST(Extranonce, IsFoundInASubscriptionOfAnyPlainShape) {
  const Extranonce usual{0x0a3f, 4};
  const std::pair<std::string, Extranonce> cases[] = {
      {R"("0a3f")", usual},
      {R"(["0a3f"])", usual},
      {R"(["0a3f",6])", usual},
      {R"([[["mining.notify","77"]],"0a3f",6])", usual},
      {R"(["77","0a3f"])", usual},
      {R"({"extranonce":"0a3f"})", usual},
      {R"(["mining.notify","ae6812eb4cd7735a","EthereumStratum/1.0.0","0a3f"])", usual},
      {R"(["mining.notify","ae68","EthereumStratum/1.0.0"])", {}},
      {R"("ok")", {}},
      {"null", {}},
      {R"([null,"0123456789"])", {0x123456789, 10}},
  };
  for (const auto& [result, prefix] : cases) {
    Transcript pool(Dialect::ethereum_stratum);
    pool.start();
    EXPECT_THAT(pool.receive(R"({"id":1,"result":)" + result + "}"),
                Contains(HasSubstr("mining.authorize")))
        << result;
    pool.receive(R"({"id":2,"result":true})");
    pool.receive(stratum_job);
    ASSERT_TRUE(pool.job) << result;
    EXPECT_EQ(pool.job->extranonce, prefix) << result;
  }
}

std::string verdict_on(const std::string& error) {
  Transcript pool(Dialect::ethereum_stratum);
  pool.start_mining();
  pool.submit();
  return pool.receive(R"({"id":4,"result":null,"error":")" + error + R"("})").at(0);
}

TEST(Verdicts, EveryWayOfSayingStaleIsStale) {
  for (const char* error :
       {"nojob", "No job", "JobNotFound", "job_not_found", "Job 7e21 not found", "Invalid job id",
        "unknown-work", "Block expired", "share too old", "Outdated", "bad-prevblk",
        "Job does not exist", "Expired", "Old share", "No valid job", "Job is not active",
        "job is no longer valid", "job was cancelled"}) {
    EXPECT_THAT(verdict_on(error), StartsWith("stale")) << error;
  }
  for (const char* error :
       {"Worker not found", "Unknown worker", "Session expired", "Worker is not active",
        "Low difficulty share", "Duplicate share", "Invalid share"}) {
    EXPECT_THAT(verdict_on(error), StartsWith("rejected")) << error;
  }
}

TEST(JobTimeout, AcceptedSharesKeepAPoolThatHasNoNewJob) {
  Transcript pool(Dialect::ethereum_stratum);
  pool.setup.pool.job_timeout = 100s;
  pool.start_mining();
  for (int id = 4; id < 10; ++id) {
    EXPECT_THAT(pool.wait(99s), IsEmpty());
    pool.submit();
    pool.receive(R"({"result":true,"id":)" + std::to_string(id) + "}");
  }
  EXPECT_THAT(pool.wait(100s), ElementsAre("ended: no job in 100 s"));
}

TEST(ShowMessage, IsPassedOnAsTextAndWithinBounds) {
  Transcript pool(Dialect::kawpow);
  pool.start();
  const auto show = [&](const std::string& text) {
    return pool.receive(R"({"method":"client.show_message","params":[")" + text + R"("]})");
  };
  EXPECT_THAT(show(R"(Down at 9\u001b[2J)"),
              ElementsAre(R"(notice: the pool says: Down at 9\x1b[2J)"));
  std::size_t shown = 1;
  for (int i = 0; i < 100; ++i) shown += show(std::to_string(i)).size();
  EXPECT_EQ(shown, 10U);
}

TEST(ForeignJobs, AreNamedAndEndASessionThatGetsNoOthers) {
  Transcript pool(Dialect::eth_proxy);
  pool.setup.pool.url = parse_url("stratum1+tcp://pool.example:4444");
  pool.start();
  pool.receive(R"({"id":1,"result":true})");
  EXPECT_THAT(pool.receive(stratum_job),
              only("warning: skipped a job that is in the form of stratum"));
  EXPECT_THAT(pool.wait(5s), only("with stratum+tcp:// or stratum+ssl:// the dialect is detected"));
}

}  // namespace
}  // namespace dagmine::pool
