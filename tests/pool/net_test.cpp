// HTTP and SOCKS5, with no socket.
#include <gmock/gmock.h>

#include "pool/net/http.h"
#include "pool/net/socks.h"

namespace dagmine::pool {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

/// The line or the failure, or "more" if it is still waiting.
std::string reading_of(const std::string& bytes, std::size_t piece = 4096, bool closes = false) {
  HttpReplyReader reader(R"({"id":7})");
  for (std::size_t at = 0; at < bytes.size(); at += piece) reader.feed(bytes.substr(at, piece));
  if (closes) reader.finish();
  return reader.is_done() ? reader.line() + reader.failure() : "more";
}

std::string reply_with(const std::string& status, const std::string& body) {
  return "HTTP/1.1 " + status + "\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" +
         body;
}

TEST(HttpRequest, NamesThePathAndHostAndHasNoLoginWithoutAUser) {
  EXPECT_EQ(http_request({.url = parse_url("http://[::1]:8545/W/rig1")}, "miner/1.0", "{}"),
            "POST /W/rig1 HTTP/1.1\r\nHost: [::1]:8545\r\nUser-Agent: miner/1.0\r\n"
            "Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}");
}

TEST(HttpReply, MayBeCutAtEveryByteAndTakesTheIdOfItsRequest) {
  const std::string line = R"({"error":null,"id":7,"result":true})"
                           "\n";
  EXPECT_EQ(reading_of(reply_with("200 OK", "{\"id\":0,\n\"result\":true}"), 1), line);
  EXPECT_EQ(reading_of("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"
                       "a\r\n{\"result\":\r\n5\r\ntrue}\r\n0\r\n\r\n",
                       1),
            line);
  EXPECT_EQ(reading_of("HTTP/1.0 200 OK\r\n\r\n{\"result\":true}", 1, true), line);
}

TEST(HttpReply, AnErrorInTheBodyCountsForMoreThanTheStatus) {
  EXPECT_THAT(reading_of(reply_with("500 Error", R"({"error":{"code":-10}})")),
              HasSubstr(R"({"error":{"code":-10},"id":7)"));
  EXPECT_THAT(reading_of(reply_with("403 No", "invalid host")), HasSubstr("403; check that it"));
  EXPECT_THAT(reading_of(reply_with("301 Moved", "")), HasSubstr("redirects are not followed"));
  EXPECT_THAT(reading_of(reply_with("200 OK", "<html>")), HasSubstr("no JSON-RPC reply"));
}

TEST(HttpReply, IsRefusedAsSoonAsItPassesALimitOrIsCutShort) {
  const std::string start = "HTTP/1.1 200 OK\r\n";
  EXPECT_EQ(reading_of(start + "Content-Length: 8388608\r\n\r\n"), "more");
  EXPECT_THAT(reading_of(start + "Content-Length: 8388609\r\n\r\n"), HasSubstr("than 8 MiB"));
  EXPECT_THAT(reading_of(start + "\r\n" + std::string((8 << 20) + 1, ' ')),
              HasSubstr("than 8 MiB"));
  EXPECT_THAT(reading_of(start + "A: " + std::string(16384, 'a')), HasSubstr("over 16 KiB"));
  EXPECT_THAT(reading_of(start + "Transfer-Encoding: chunked\r\n\r\n1;" + std::string(16384, 'a')),
              HasSubstr("over 16 KiB"));
  EXPECT_THAT(reading_of(start + "Content-Length: 9\r\n\r\n{}", 1, true), HasSubstr("the middle"));
}

// The bytes are those of RFC 1928 and RFC 1929.
TEST(Socks, LogsInLeavesTheNameToTheProxyAndKeepsWhatFollows) {
  Socks socks({.user = "me", .password = "pw"}, {"pool.example", 4444});
  EXPECT_EQ(socks.greeting(), "\5\2\0\2"s);
  EXPECT_EQ(socks.feed("\5"), "");
  EXPECT_EQ(socks.feed("\2"), "\1\2me\2pw");
  EXPECT_EQ(socks.feed("\1\0"s), "\5\1\0\3\14pool.example\x11\x5c"s);
  EXPECT_EQ(socks.feed("\5\0\0\3\2hi\0"s), "");
  EXPECT_FALSE(socks.is_ready());
  EXPECT_EQ(socks.feed("\1{}"), "");
  EXPECT_TRUE(socks.is_ready());
  EXPECT_EQ(socks.rest(), "{}");
}

TEST(Socks, SendsAnAddressAsBytes) {
  EXPECT_EQ(Socks({}, {"127.0.0.1", 1}).feed("\5\0"s), "\5\1\0\1\x7f\0\0\1\0\1"s);
  EXPECT_EQ(Socks({}, {"::1", 1}).feed("\5\0"s), "\5\1\0\4"s + std::string(15, 0) + "\1\0\1"s);
}

TEST(Socks, EachRefusalIsExplained) {
  const auto failure_after = [](const Proxy& proxy, std::initializer_list<std::string> answers) {
    Socks socks(proxy, {"pool.example", 1});
    for (const std::string& answer : answers) static_cast<void>(socks.feed(answer));
    return socks.failure();
  };
  EXPECT_THAT(failure_after({}, {"HTTP/1.1 400"}), HasSubstr("does not speak SOCKS5"));
  EXPECT_THAT(failure_after({}, {"\5\xff"}), HasSubstr("wants a login"));
  EXPECT_THAT(failure_after({.user = "me"}, {"\5\2", "\1\1"}), HasSubstr("refused the user"));
  EXPECT_THAT(failure_after({}, {"\5\0"s, "\5\5"}),
              HasSubstr("pool.example:1: connection refused"));
}

}  // namespace
}  // namespace dagmine::pool
