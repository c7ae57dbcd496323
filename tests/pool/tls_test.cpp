// The client against OpenSSL's own server code.
#include <sys/stat.h>

#include "pool/net/http_call.h"
#include "pool/net/tls.h"

#include <openssl/prov_ssl.h>

#include <cstdlib>
#include <fstream>

#include "tests/pool/client_fixture.h"
#include "tests/support/temp_folder.h"

namespace dagmine::pool {
namespace {

using namespace std::chrono_literals;
using test::Certificate;
using test::Peer;
using test::ScriptedServer;
using testing::HasSubstr;

class PoolTls : public ClientFixture {
 protected:
  PoolTls() {
    std::ofstream(authority_file) << authority.pem;
    unsetenv("SSL_CERT_DIR");
    setenv("SSL_CERT_FILE", authority_file.c_str(), 1);
  }
  void TearDown() override {
    unsetenv("SSL_CERT_FILE");
    unsetenv("SSL_CERT_DIR");
  }

  std::string first_try_with(const Certificate& certificate, const std::string& host = "localhost",
                             int newest_tls = 0) {
    const auto script = [this](Peer& peer) {
      server_name = peer.server_name();
      let_in(peer);
      ++logins_seen;
      give_job(peer);
      peer.stay_silent();
    };
    const ScriptedServer server(script, &certificate, newest_tls);
    return first_try_at("stratum1+ssl://" + host + ":" + std::to_string(server.port()));
  }

  test::TempFolder folder;
  std::filesystem::path authority_file = folder.path() / "authority.pem";
  Certificate authority = Certificate::authority();
  Certificate sound = Certificate::with({.issuer = &authority});
  std::string server_name;
  int logins_seen = 0;
};

TEST_F(PoolTls, ASoundCertificateIsTrustedAndOnlyANameIsSentAsSni) {
  EXPECT_EQ(first_try_with(sound), "mines");
  EXPECT_EQ(server_name, "localhost");
  EXPECT_EQ(first_try_with(sound, "127.0.0.1"), "mines");
  EXPECT_EQ(server_name, "");
}

TEST_F(PoolTls, EachFaultHasItsOwnMessageWithThePinThatWouldAllowIt) {
  const Certificate stranger = Certificate::authority();
  const std::tuple<Certificate::Terms, const char*, const char*> cases[] = {
      {{}, "localhost", "is self-signed"},
      {{.days_left = -1, .issuer = &authority}, "localhost", "has expired"},
      {{"DNS:pool.example", 1, &authority}, "localhost", "is for another name than localhost"},
      {{"DNS:localhost", 1, &authority}, "127.0.0.1", "is for another name than 127.0.0.1"},
      {{.issuer = &stranger}, "localhost", "signature failure"}};
  for (const auto& [terms, host, fault] : cases) {
    const Certificate certificate = Certificate::with(terms);
    const auto pin = HasSubstr(R"("tls": {"fingerprint": ")" + certificate.fingerprint + '"');
    logins_seen = 0;
    settings.tls = {};
    EXPECT_THAT(first_try_with(certificate, host), AllOf(HasSubstr(fault), pin));
    settings.tls.fingerprint = parse_hash(sound.fingerprint);
    EXPECT_THAT(first_try_with(certificate, host), AllOf(HasSubstr("not the pinned one"), pin));
    EXPECT_EQ(logins_seen, 0) << fault;
    settings.tls.fingerprint = parse_hash(certificate.fingerprint);
    EXPECT_EQ(first_try_with(certificate, host), "mines") << fault;
  }
}

TEST_F(PoolTls, APinOutranksASoundChain) {
  settings.tls.fingerprint = parse_hash(authority.fingerprint);
  EXPECT_THAT(first_try_with(sound), HasSubstr("not the pinned one"));
}

TEST_F(PoolTls, ACaFileReplacesTheSystemsAuthorities) {
  const Certificate own = Certificate::with({});
  settings.tls.ca_file = folder.path() / "own.pem";
  std::ofstream(settings.tls.ca_file) << "not a certificate";
  EXPECT_THAT(first_try_with(own), HasSubstr("cannot read certificates in PEM form"));
  std::ofstream(settings.tls.ca_file) << own.pem;
  EXPECT_EQ(first_try_with(own), "mines");
  EXPECT_THAT(first_try_with(sound), HasSubstr(R"(is not from an authority in "ca_file")"));
}

TEST_F(PoolTls, TheSystemsBundleIsFoundOrElseSaidToBeMissing) {
  setenv("SSL_CERT_FILE", (folder.path() / "none").c_str(), 1);
  EXPECT_THAT(first_try_with(sound), HasSubstr("no CA bundle was found"));
  unsetenv("SSL_CERT_FILE");
  EXPECT_THAT(first_try_with(sound), HasSubstr("is from an unknown authority"));
  setenv("SSL_CERT_FILE", "", 1);
  EXPECT_THAT(first_try_with(sound), HasSubstr("is from an unknown authority"));
}

TEST_F(PoolTls, SeveralFoldersOfAuthoritiesMayBeNamed) {
  // `openssl x509 -hash` gives this for the name "test authority".
  std::filesystem::rename(authority_file, folder.path() / "f20e0b1e.0");
  unsetenv("SSL_CERT_FILE");
  setenv("SSL_CERT_DIR", ((folder.path() / "none:").string() + folder.path().string()).c_str(), 1);
  EXPECT_EQ(first_try_with(sound), "mines");
}

TEST_F(PoolTls, ABundleThatIsInstalledLaterIsFoundWithNoRestart) {
  std::filesystem::remove(authority_file);
  demo::ServerOptions options = speaking(std::nullopt);
  options.tls_pem = sound.pem + sound.key_pem;
  const demo::Server server(tiny(), tiny_epoch(0), options);
  ASSERT_THAT(first_try_at(server.url()), HasSubstr("no CA bundle was found"));
  std::ofstream(authority_file) << authority.pem;
  await(jobs, 1);
  EXPECT_EQ(outcome_of(jobs[0]), Outcome::accepted);
}

HttpAnswer call_over_tls(const ScriptedServer& server, Clock::duration timeout) {
  HttpCall call{.timeout = timeout};
  call.url.server = {"localhost", server.port()};
  call.url.is_tls = true;
  HttpAnswer answer;
  boost::asio::io_context loop;
  call_http(loop.get_executor(), call, [&](HttpAnswer given) { answer = std::move(given); });
  loop.run();
  return answer;
}

TEST_F(PoolTls, AWebhookOutlastsABundleThatHangsOrIsMissingAndFindsItLater) {
  const ScriptedServer web(
      [](Peer& peer) {
        while (peer.read_line().size() > 1) continue;
        peer.say("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r");
      },
      &sound);
  std::filesystem::remove(authority_file);
  ASSERT_EQ(mkfifo(authority_file.c_str(), 0600), 0);
  EXPECT_THAT(call_over_tls(web, 200ms).text, HasSubstr("could not be read in time"));
  std::ofstream(authority_file).close();  // Ends the read.
  std::filesystem::remove(authority_file);
  EXPECT_THAT(call_over_tls(web, 10s).text, HasSubstr("no CA bundle was found"));
  std::ofstream(authority_file) << authority.pem;
  EXPECT_EQ(call_over_tls(web, 10s).status, 200);
}

TEST_F(PoolTls, NothingOlderThanVersion12IsSpoken) {
  EXPECT_EQ(first_try_with(sound, "localhost", TLS1_2_VERSION), "mines");
  EXPECT_THAT(first_try_with(sound, "localhost", TLS1_1_VERSION), HasSubstr("TLS 1.2 or later"));
}

TEST_F(PoolTls, APlainPortIsNamedAndNeverSpokenToInPlain) {
  const demo::Server plain(tiny(), tiny_epoch(0), speaking(std::nullopt));
  EXPECT_THAT(first_try_at("stratum+ssl://127.0.0.1:" + std::to_string(plain.port())),
              HasSubstr("if this is a plain port"));
  await(failures, 4);
  EXPECT_EQ(plain.counts().logins, 0U);

  const ScriptedServer talker([](Peer& peer) {
    peer.say(R"({"error":"Malformed request"})");
    peer.stay_silent();
  });
  EXPECT_THAT(first_try_at("stratum+ssl://" + talker.address()), HasSubstr("answer is not TLS"));

  const ScriptedServer silent([](Peer& peer) { peer.stay_silent(); });
  timing.connect = 100ms;
  EXPECT_THAT(first_try_at("stratum+ssl://" + silent.address()),
              HasSubstr("no TLS handshake (no answer in time); if this is a plain port"));
}

TEST_F(PoolTls, ATlsPortIsNamedToAPlainClient) {
  const ScriptedServer server([](Peer& /*peer*/) {}, &sound);
  EXPECT_THAT(first_try_at(server.address()), HasSubstr("is a TLS port"));
  EXPECT_THAT(first_try_at("http://" + server.address()), HasSubstr("is a TLS port"));
}

TEST_F(PoolTls, ARedirectCannotLeadFromTlsToPlain) {
  const demo::Server plain(tiny(), tiny_epoch(0), speaking(Dialect::eth_proxy));
  const auto redirect = [&](Peer& peer) {
    let_in(peer);
    peer.say(R"({"method":"client.reconnect","params":["",)" + std::to_string(plain.port()) + "]}");
  };
  const ScriptedServer server(redirect, &sound);
  start({"stratum1+ssl://" + server.address()});
  await(failures, 2);
  EXPECT_THAT(failures[1], HasSubstr("is a plain port"));
  EXPECT_EQ(plain.counts().logins, 0U);
}

}  // namespace
}  // namespace dagmine::pool
