// Tari's and Grin's dialects, and the built-in pool's side of them.
#include <numeric>

#include "pool/demo/conversation.h"
#include "pool/difficulty.h"
#include "tests/pool/transcript.h"
#include "tests/support/cuckoo_vectors.h"

namespace dagmine::pool {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Cycle counted_from(std::uint32_t first) {
  Cycle cycle{};
  std::iota(cycle.begin(), cycle.end(), first);
  return cycle;
}

std::string target_of(const Transcript& miner) {
  return to_hex(miner.job->work.target.boundary);
}

class Tari : public testing::Test, public Transcript {
 protected:
  Tari() : Transcript(Dialect::tari) {}

  static std::string job_json(int height, const std::string& target, const std::string& rest = "") {
    return R"({"algo":"C29","blob":"HEADER","job_id":"a1","height":)" + std::to_string(height) +
           R"(,"target":")" + target + '"' + rest + "}";
  }
  Lines give(const std::string& params) {
    return receive(R"({"method":"job","params":)" + params + "}");
  }
  void log_in() {
    EXPECT_THAT(start(), only(R"({"agent":"miner/1.0","login":"WALLET.rig1","pass":"x"})"));
    EXPECT_THAT(receive(R"({"id":1,"result":{"id":"TOKEN","status":"OK","job":)" +
                        job_json(900, "cccccccccccccc0c", R"(,"xn":"9d58")") + "}}"),
                ElementsAre("logged in", "job a1"));
  }
};

TEST_F(Tari, ReadsALittleEndianTargetAndKeepsThePrefixOfTheLogin) {
  log_in();
  EXPECT_EQ(target_of(*this), "0" + std::string(63, 'c'));
  EXPECT_NEAR(job->nonces_per_share(), 42 * 20, 1e-6);
  give(job_json(900, "ffffffffffffff3f"));
  EXPECT_EQ(target_of(*this), "3" + std::string(63, 'f'));
  EXPECT_EQ(job->extranonce, (Extranonce{0x9d58, 4}));
  EXPECT_FALSE(job->clean);
  give(job_json(901, "ffffffffffffff3f"));
  EXPECT_TRUE(job->clean);
}

TEST_F(Tari, SubmitsTheEdgesAndTheirHashAndReadsEveryFormOfAVerdict) {
  log_in();
  const Solution solution = solution_of(*job->algorithm, 0x9d589ed597ed42d0, counted_from(7));
  int id = 1;
  for (const auto& [reply, outcome] :
       {std::pair{R"("result":true)", "accepted"},
        {R"("result":{"status":"OK"})", "accepted"},
        {R"("result":false)", "rejected: no reason given"},
        {R"("error":"Low difficulty share")", "rejected: Low difficulty share"},
        {R"("error":{"code":-1,"message":"Block expired"})", "stale: Block expired"}}) {
    EXPECT_EQ(Json::parse(submit(job, solution).at(0)).at("params"),
              (Json{{"id", "TOKEN"},
                    {"job_id", "a1"},
                    {"nonce", "9d589ed597ed42d0"},
                    {"pow", counted_from(7)},
                    {"result", to_hex(solution.final_hash)}}));
    EXPECT_THAT(receive(R"({"id":)" + std::to_string(++id) + "," + reply + "}"),
                ElementsAre(outcome));
  }
}

TEST_F(Tari, SkipsASenselessJobAndMinesTheNext) {
  log_in();
  EXPECT_THAT(give(job_json(1, "0000000000000000")), only("malformed target"));
  EXPECT_THAT(give(R"({"job_id":"b","target":"ffffffffffffff3f","blob":"HEADERHEADER"})"),
              only("RandomX"));
  EXPECT_THAT(give(job_json(2, "ffffffffffffff3f")), ElementsAre("job a1"));
}

TEST_F(Tari, StaysWithNoJobForAsLongAsThePoolAnswers) {
  log_in();
  for (int id = 2; id < 40; ++id) {
    ASSERT_THAT(wait(30s), only(R"("keepalived","params":{"id":"TOKEN"})"));
    receive(R"({"id":)" + std::to_string(id) + R"(,"result":{"status":"KEEPALIVED"}})");
  }
  EXPECT_THAT(wait(15min), only("ended: no job"));
}

TEST_F(Tari, WaitsAQuarterOfAnHourForAPoolThatIgnoresKeepalives) {
  log_in();
  for (int i = 0; i < 29; ++i) ASSERT_THAT(wait(30s), only("keepalived"));
  EXPECT_THAT(wait(30s), only("ended: no job in 900 s"));
}

TEST_F(Tari, ANewHeightEndsTheOlderJobsEvenIfItsFirstJobIsReplacedInTheSameRead) {
  log_in();
  const std::string line = R"({"method":"job","params":)" + job_json(901, "ffffffffffffff3f") + "}";
  EXPECT_THAT(receive(line + "\n" + line), ElementsAre("job a1"));
  EXPECT_TRUE(job->clean);
}

TEST_F(Tari, NamesTheAlgorithmOfAGrinPool) {
  start();
  EXPECT_THAT(receive(R"({"id":1,"method":"login","result":"ok","error":null})"),
              only("are for cuckatoo32"));
}

class Grin : public testing::Test, public Transcript {
 protected:
  Grin() : Transcript(Dialect::grin) {}

  static std::string job_json(int height, int difficulty, const std::string& rest = "") {
    return R"({"job_id":18446744073709551615,"height":)" + std::to_string(height) +
           R"(,"difficulty":)" + std::to_string(difficulty) + R"(,"pre_pow":")" +
           std::string(476, '1') + '"' + rest + "}";
  }
  Lines give(const std::string& params) {
    return receive(R"({"id":"Stratum","method":"job","params":)" + params + "}");
  }
  void log_in() {
    EXPECT_THAT(start(), only(R"({"id":"1","jsonrpc":"2.0","method":"login")"));
    EXPECT_THAT(receive(R"({"id":"1","method":"login","result":"ok","error":null})"),
                ElementsAre("logged in", HasSubstr("getjobtemplate")));
  }
};

TEST_F(Grin, AsksASyncingNodeAgainAndThenKeepsAlive) {
  log_in();
  EXPECT_THAT(
      receive(
          R"({"id":"2","method":"getjobtemplate","error":{"code":-32000,"message":"Syncing"}})"),
      only("no job yet: Syncing"));
  EXPECT_THAT(wait(5s), only("getjobtemplate"));
  EXPECT_THAT(receive(R"({"id":"3","method":"getjobtemplate","result":)" + job_json(900, 1) + "}"),
              ElementsAre("job 18446744073709551615"));
  EXPECT_EQ(job->work.target, Target::easiest());
  EXPECT_THAT(wait(5s), only("keepalive"));
  EXPECT_THAT(receive(R"({"id":"4","method":"keepalive","result":"ok"})"), IsEmpty());
}

TEST_F(Grin, SendsEveryDigitOfTheNonceAndTheJobAndReadsEachVerdict) {
  log_in();
  give(job_json(900, 4));
  const Solution solution =
      solution_of(*job->algorithm, 13726392224838330049U, counted_from(4'000'000'000));
  int id = 2;
  for (const auto& [reply, outcome] :
       {std::pair{R"("result":"ok")", "accepted"},
        {R"("result":"blockfound - 00ab","error":null)", "accepted"},
        {R"("result":null,"error":{"code":-32503,"message":"No"})", "stale: No"},
        {R"("error":{"code":-32501,"message":"Too low"})", "rejected: Too low"}}) {
    EXPECT_THAT(submit(job, solution),
                only(R"({"edge_bits":32,"height":900,"job_id":18446744073709551615,)"
                     R"("nonce":13726392224838330049,"pow":[4000000000,4000000001,)"));
    EXPECT_THAT(
        receive(R"({"method":"submit","id":")" + std::to_string(++id) + "\"," + reply + "}"),
        ElementsAre(outcome));
  }
}

TEST_F(Grin, AShareThatMeetsASyncingNodeIsStaleAndAJobIsAskedFor) {
  log_in();
  give(job_json(900, 1));
  submit(job, solution_of(*job->algorithm, 1, counted_from(0)));
  EXPECT_THAT(
      receive(R"({"id":"3","method":"submit","error":{"code":-32000,"message":"Syncing"}})"),
      ElementsAre("stale: Syncing", "paused"));
  EXPECT_THAT(wait(5s), only("getjobtemplate"));
}

TEST_F(Grin, OlderJobsDieWithANewHeightOrWhenThePoolSaysSo) {
  log_in();
  give(job_json(900, 1));
  give(job_json(900, 1));
  EXPECT_FALSE(job->clean);
  give(job_json(900, 1, R"(,"cleanjob":true,"xn":"0a1b")"));
  EXPECT_TRUE(job->clean);
  EXPECT_EQ(job->extranonce, (Extranonce{0x0a1b, 4}));
  give(job_json(901, 1));
  EXPECT_TRUE(job->clean);
  EXPECT_THAT(give(job_json(902, 0)), only("malformed difficulty"));
}

TEST_F(Grin, ADifficultyOfTheWeightOrMoreIsTakenToIncludeIt) {
  log_in();
  give(job_json(900, 4));
  EXPECT_EQ(target_of(*this), "4000000000000000" + std::string(48, 'f'));
  EXPECT_THAT(give(job_json(900, 4 * 16384)),
              ElementsAre(HasSubstr("weight of 16384"), HasSubstr("job")));
  EXPECT_EQ(target_of(*this), "4000000000000000" + std::string(48, 'f'));
}

class CuckooProofs : public testing::Test {
 protected:
  void SetUp() override {
    if (!test::reference_file("vectors")) GTEST_SKIP() << test::no_reference_data;
    file = test::read_vector_file("cuckoo");
  }

  nlohmann::json file;
};

TEST_F(CuckooProofs, MeetTheirPublishedDifficultiesAndNoHigherOnes) {
  for (const auto& proof : file.at("proofs")) {
    const Hash256 hash = parse_hash(proof.at("proof_hash").get<std::string>()).value();
    const auto expect_edge_at = [&](std::uint64_t difficulty, const auto& target_of) {
      EXPECT_TRUE(target_of(difficulty).is_met_by(hash)) << proof.at("name");
      EXPECT_FALSE(target_of(difficulty + 1).is_met_by(hash)) << proof.at("name");
    };
    const std::uint64_t weight = proof.value("graph_weight", 1);
    expect_edge_at(proof.at("difficulty"), [&](std::uint64_t difficulty) {
      return proof.at("form") == "tari" ? tari_target(difficulty) : grin_target(difficulty);
    });
    if (weight == 1) continue;
    expect_edge_at(proof.at("weighted_difficulty"),
                   [&](std::uint64_t difficulty) { return grin_target(difficulty, weight); });
  }
}

/// Its shares are made up, so none is accepted here. The daemon's tests send real ones.
class CuckooPool : public testing::TestWithParam<Dialect> {
 protected:
  CuckooPool() {
    for (Lines lines = miner.start(); !miner.job;) lines = miner.feed(ask(lines.back()).text);
    const Solution solution =
        solution_of(algorithm, miner.job->extranonce.range().first, counted_from(1));
    request = Json::parse(miner.submit(miner.job, solution).at(0));
  }

  demo::Output ask(const std::string& line) {
    demo::Output output = pool.receive(line + "\n", miner.now);
    return output.claims.empty() ? output : pool.settle(output.claims[0], output.claims[0].holds());
  }

  Transcript miner{GetParam()};
  const Algorithm& algorithm = *miner.setup.pool.algorithm;
  demo::Conversation pool{
      algorithm, {.hashes_per_share = 42}, std::make_shared<demo::EpochData>(), 1, miner.now};
  Json request;
};

TEST_P(CuckooPool, RejectsEdgesThatAreNoCycleAndThenTheirRepeat) {
  EXPECT_THAT(miner.feed(ask(request.dump()).text), ElementsAre("rejected: Invalid share"));
  EXPECT_THAT(ask(request.dump()).text, HasSubstr("Duplicate share"));
}

TEST_P(CuckooPool, HangsUpOnAProofOrANonceOfTheWrongForm) {
  const std::function<void(Json&)> faults[] = {
      [](Json& params) { params["pow"].erase(41); },
      [&](Json& params) { params["pow"][41] = (1ULL << algorithm.edge_bits) + 42; },
      [](Json& params) { params["pow"][0] = "1"; }, [](Json& params) { params["nonce"] = 1e19; }};
  for (const auto& spoil : faults) {
    Json spoiled = request;
    spoil(spoiled["params"]);
    const demo::Output output = ask(spoiled.dump());
    EXPECT_THAT(output.text, HasSubstr("Malformed"));
    EXPECT_TRUE(output.hang_up);
  }
}

TEST_P(CuckooPool, OnlyGrinsInsistsOnItsFormOfARequestAndOutlastsAnUnknownMethod) {
  const bool is_grin = GetParam() == Dialect::grin;
  const demo::Output unknown = ask(R"({"id":"9","jsonrpc":"2.0","method":"dance"})");
  EXPECT_EQ(unknown.hang_up, !is_grin);
  EXPECT_EQ(unknown.text.find("-32601") != std::string::npos, is_grin);
  request["id"] = 1ULL << 32;
  EXPECT_EQ(ask(request.dump()).hang_up, is_grin);
  request["id"] = 1;
  request.erase("jsonrpc");
  EXPECT_EQ(ask(request.dump()).hang_up, is_grin);
}

TEST_P(CuckooPool, CallsAShareOfAnUnknownJobStale) {
  request["params"]["job_id"] = GetParam() == Dialect::tari ? Json("77") : Json(77);
  EXPECT_THAT(miner.feed(ask(request.dump()).text), only("stale"));
}

INSTANTIATE_TEST_SUITE_P(Both, CuckooPool, testing::Values(Dialect::tari, Dialect::grin),
                         [](const auto& test) {
                           return test.param == Dialect::tari ? "Tari" : "Grin";
                         });

}  // namespace
}  // namespace dagmine::pool
