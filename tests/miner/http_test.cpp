#include "miner/api/http.h"

#include <gmock/gmock.h>

#include <boost/asio/io_context.hpp>
#include <deque>
#include <thread>

#include "tests/miner/loopback_client.h"

namespace dagmine {
namespace {

using test::LoopbackClient;
using testing::EndsWith;
using testing::StartsWith;

HttpReply echo(const HttpRequest& request) {
  std::string text = request.authorization;
  for (const auto& [name, value] : request.query) text.append("|" + name).append(" is " + value);
  return {"text/plain", text};
}

class Site {
 public:
  explicit Site(const HttpLimits& limits = {})
      : server_(io_.get_executor(), {"127.0.0.1", 0},
                {{"/page", {[](const HttpRequest&) { return HttpReply{"text/plain", "content"}; }}},
                 {"/echo", {echo, /*is_post=*/true}}},
                limits) {}
  ~Site() { io_.stop(); }

  [[nodiscard]] std::uint16_t port() const { return port_; }
  [[nodiscard]] std::string ask(const std::string& request) const {
    return LoopbackClient(port_).ask(request);
  }
  [[nodiscard]] std::string get(const std::string& headers) const {
    return ask("GET /page?a=1 HTTP/1.1\r\nConnection: close\r\n" + headers + "\r\n\r\n");
  }

 private:
  boost::asio::io_context io_;
  HttpServer server_;
  std::uint16_t port_ = server_.address().port;
  std::jthread thread_{[this] { io_.run(); }};
};

TEST(Http, AnswersItsOwnHostAndRefusesAnyOther) {
  const Site site;
  for (const std::string host : {"127.0.0.1:4068", "LocalHost", "[::1]", "[::1]:4068"}) {
    EXPECT_THAT(site.get("Host: " + host), EndsWith("\r\n\r\ncontent")) << host;
  }
  for (const std::string host : {"a.invalid", "localhost.a.invalid:4068", "192.0.2.1"}) {
    EXPECT_THAT(site.get("Host: " + host), StartsWith("HTTP/1.1 403")) << host;
  }
  EXPECT_THAT(site.get("Host: localhost\r\nOrigin: http://a.invalid"), StartsWith("HTTP/1.1 403"));
  EXPECT_THAT(site.get("Host: localhost\r\nOrigin: http://localhost"), StartsWith("HTTP/1.1 200"));
}

TEST(Http, AnswersToTheNamesThatItIsGiven) {
  const Site site({.hosts = {"rig1.lan"}});
  EXPECT_THAT(site.get("Host: Rig1.lan:4068"), EndsWith("content"));
  EXPECT_THAT(site.get("Host: rig1.lan.a.invalid"), StartsWith("HTTP/1.1 403"));
}

TEST(Http, APostGetsItsQueryDecodedAndCannotBeMadeWithAGet) {
  const Site site;
  EXPECT_THAT(site.ask("POST /echo?a=cuda%3A0&b&c=%zz%4 HTTP/1.0\r\nAuthorization: t\r\n\r\n"),
              EndsWith("t|a is cuda:0|b is |c is %zz%4"));
  EXPECT_THAT(site.ask("GET /echo HTTP/1.0\r\n\r\n"), StartsWith("HTTP/1.1 405"));
}

TEST(Http, SaysWhatIsWrongWithARequest) {
  const Site site;
  EXPECT_THAT(site.ask("GET /other HTTP/1.0\r\n\r\n"), StartsWith("HTTP/1.1 404"));
  EXPECT_THAT(site.ask("POST /page HTTP/1.0\r\n\r\n"), StartsWith("HTTP/1.1 405"));
  EXPECT_THAT(site.ask("{\"id\": 0}\n"), StartsWith("HTTP/1.1 400"));
  EXPECT_THAT(site.get("Content-Length: 1000000"), StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(site.get("Filler: " + std::string(9000, 'x')), StartsWith("HTTP/1.1 431"));
}

TEST(Http, ServesSeveralRequestsOnOneConnection) {
  const std::string replies = Site().ask("GET /page HTTP/1.1\r\n\r\nHEAD /page HTTP/1.0\r\n\r\n");
  EXPECT_THAT(replies, testing::HasSubstr("\r\n\r\ncontentHTTP/1.1 200"));
  EXPECT_THAT(replies, EndsWith("\r\n\r\n"));
}

TEST(Http, HangsUpOnAClientThatNeverFinishes) {
  EXPECT_EQ(Site({.idle = std::chrono::milliseconds(20)}).ask("GET /pa"), "");
}

TEST(Http, IdleConnectionsMakeWayForANewOne) {
  const Site site({.connections = 3, .idle = std::chrono::hours(1)});
  std::deque<LoopbackClient> idle;
  for (int i = 0; i < 3; ++i) idle.emplace_back(site.port());
  EXPECT_THAT(site.get("Host: localhost"), EndsWith("content"));
  EXPECT_EQ(idle.front().ask(""), "");
  EXPECT_THAT(idle.back().ask("GET /page HTTP/1.0\r\n\r\n"), EndsWith("content"));
}

}  // namespace
}  // namespace dagmine
