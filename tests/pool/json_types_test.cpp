// Takes a sound conversation in each dialect, and gives each value in it every JSON type in turn.
#include <map>
#include <set>

#include "pool/session/message.h"
#include "tests/pool/tiny_epoch.h"
#include "tests/pool/transcript.h"

namespace dagmine::pool {
namespace {

using namespace std::chrono_literals;

/// What the pool says, up to its first job; and then what it might say to a share.
struct Conversation {
  Lines opening;
  Lines later;
};

Conversation conversation_in(Dialect dialect) {
  const auto stratum = [](const std::string& job) {
    return Conversation{{R"({"id":1,"result":[["mining.notify"],"0a3f"]})",
                         R"({"id":2,"result":true,"error":null})",
                         R"({"method":"mining.set_difficulty","params":[0.5]})",
                         R"({"method":"mining.notify","height":30000,"params":)" + job + "}"},
                        {R"({"id":4,"result":null,"error":[21,"Old"],"data":{"message":"a"}})",
                         R"({"method":"mining.set_extranonce","params":["b7"]})",
                         R"({"id":9,"method":"client.reconnect","params":["pool.example","1"]})"}};
  };
  const std::string work = R"({"id":1,"result":["0xHEADER","0xSEED","0xff","0x7531"]})";
  const std::string refusal = R"(,"result":null,"error":{"code":22,"message":"No"}})";
  const std::map<Dialect, Conversation> all{
      {Dialect::ethereum_stratum, stratum(R"(["a","SEED","HEADER",true])")},
      {Dialect::classic_stratum, stratum(R"(["a","HEADER","SEED","HEADER",true])")},
      {Dialect::kawpow, stratum(R"(["a","HEADER","SEED","ff",true,7501,"1b010000"])")},
      {Dialect::eth_proxy, {{R"({"id":1,"result":true})", work}, {R"({"id":3)" + refusal}}},
      {Dialect::get_work, {{work}, {R"({"id":2)" + refusal}}},
      {Dialect::get_block_template,
       {{R"({"id":1,"result":{"pprpcheader":"HEADER","pprpcepoch":0,"target":"f","height":1}})"},
        {R"({"id":2)" + refusal}}},
      {Dialect::ethereum_stratum_2,
       {{R"({"id":1,"result":{"proto":"EthereumStratum/2.0.0","encoding":"plain","timeout":"b4"}})",
         R"({"id":2,"result":"s"})", R"({"id":3,"result":"w"})",
         R"({"method":"mining.set","params":{"epoch":"1","target":"ff","extranonce":"0a"}})",
         R"({"method":"mining.notify","params":["a","7531","HEADER","0"]})"},
        {R"({"id":4)" + refusal,
         R"({"method":"mining.reconnect","params":{"host":"pool.example","port":"1"}})"}}},
      {Dialect::iron_fish,
       {{R"({"id":5,"method":"mining.subscribed","body":{"xn":"0001"}})",
         R"({"method":"mining.set_target","body":{"target":"ff"}})",
         R"({"method":"mining.notify","body":{"miningRequestId":0,"header":")" +
             std::string(360, '0') + R"("}})"},
        {R"({"method":"mining.submitted","body":{"id":2,"result":false,"message":"stale"}})",
         R"({"error":{"id":2,"message":"No"}})",
         R"({"method":"mining.disconnect","body":{"reason":"a","bannedUntil":1}})"}}}};
  return all.at(dialect);
}

Lines variants_of(const std::string& line) {
  const Json message = Json::parse(line);
  const Json leaves = message.flatten();
  std::set<std::string> places{"/id", "/result", "/error", "/params"};
  for (const auto& leaf : leaves.items()) {
    for (Json::json_pointer at(leaf.key()); !at.empty(); at.pop_back()) {
      places.insert(at.to_string());
    }
  }
  const Json values =
      Json::parse(R"([null, true, 4, -1.5, 1e300, "4", "", [], [[], {}], {"a": 1}])");
  Lines variants;
  for (const std::string& place : places) {
    for (const Json& value : values) {
      Json variant = message;
      variant[Json::json_pointer(place)] = value;
      variants.push_back(variant.dump());
    }
  }
  return variants;
}

/// Plays the lines, with a share after the first `opening` of them if there is a job by then.
void expect_orderly_end(Dialect dialect, const Lines& lines, std::size_t opening) {
  Transcript pool(dialect);
  Lines all = pool.start();
  const auto keep = [&all](const Lines& more) { all.insert(all.end(), more.begin(), more.end()); };
  int shares = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    keep(pool.receive(lines[i]));
    if (i + 1 != opening || !pool.job) continue;
    keep(pool.submit());
    ++shares;
  }
  keep(pool.wait(1min));
  keep(pool.close());
  const auto count = [&all](const char* start) {
    return std::ranges::count_if(all, [&](const auto& line) { return line.starts_with(start); });
  };
  EXPECT_EQ(count("accepted") + count("rejected") + count("stale") + count("unanswered"), shares);
  EXPECT_EQ(count("ended"), 1);
}

class JsonTypes : public testing::TestWithParam<Dialect> {};

TEST_P(JsonTypes, AnyValueOfAnyTypeIsSurvivedAndEachShareGetsOneVerdict) {
  const Conversation sound = conversation_in(GetParam());
  Transcript pool(GetParam());
  pool.start();
  for (const std::string& line : sound.opening) pool.receive(line);
  ASSERT_TRUE(pool.job);

  Lines lines = sound.opening;
  lines.insert(lines.end(), sound.later.begin(), sound.later.end());
  for (std::string& line : lines) {
    const std::string original = line;
    for (const std::string& variant : variants_of(original)) {
      SCOPED_TRACE(variant);
      line = variant;
      expect_orderly_end(GetParam(), lines, sound.opening.size());
    }
    line = original;
  }
}

INSTANTIATE_TEST_SUITE_P(Pool, JsonTypes, testing::ValuesIn(pool_dialects), dialect_label);
INSTANTIATE_TEST_SUITE_P(Node, JsonTypes,
                         testing::Values(Dialect::get_work, Dialect::get_block_template),
                         dialect_label);

}  // namespace
}  // namespace dagmine::pool
