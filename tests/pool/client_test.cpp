// The client over real sockets, against the demo pool on loopback.
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <fstream>
#include <sstream>

#include "pool/net/connection.h"
#include "tests/pool/client_fixture.h"

namespace dagmine::pool {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using Tcp = asio::ip::tcp;
using test::Peer;
using test::ReservedPort;
using test::ScriptedServer;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

using PoolClient = ClientFixture;

TEST_F(PoolClient, MinesAcrossAnEpochChangeAndAgreesWithThePoolsCounts) {
  demo::Server server(tiny(), tiny_epoch(0), speaking(std::nullopt));
  start({"localhost:" + std::to_string(server.port())});
  await(jobs, 1);
  EXPECT_THAT(logins, ElementsAre("0 EthereumStratum/1.0.0"));
  EXPECT_EQ(outcome_of(jobs[0]), Outcome::accepted);
  EXPECT_EQ(outcome_of(jobs[0], false), Outcome::rejected);
  server.set_epoch(tiny_epoch(2));
  await(jobs, 2);
  EXPECT_EQ(jobs[1]->epoch.number, 2U);
  EXPECT_EQ(outcome_of(jobs[1]), Outcome::accepted);
  EXPECT_EQ(server.counts().accepted, 2U);
  EXPECT_EQ(server.counts().rejected, 1U);
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(PoolClient, DetectsEthProxyOnceAndReconnectsAfterEveryDrop) {
  demo::Server server(tiny(), tiny_epoch(0), speaking(Dialect::eth_proxy));
  start({server.url()});
  for (std::size_t drops = 0; drops < 100; ++drops) {
    await(jobs, drops + 1);
    server.drop_connections();
  }
  await(jobs, 101);
  EXPECT_THAT(logins, Each("0 eth-proxy"));
  EXPECT_EQ(jobs.back()->connection, 102U);
  EXPECT_EQ(outcome_of(jobs.front()), Outcome::stale);
  EXPECT_EQ(outcome_of(jobs.back()), Outcome::accepted);
}

TEST_F(PoolClient, KeepsToAForcedDialect) {
  const demo::Server server(tiny(), tiny_epoch(0), speaking(Dialect::eth_proxy));
  start({"stratum2+tcp://127.0.0.1:" + std::to_string(server.port())});
  await(failures, 4);
  EXPECT_THAT(failures, Each("the subscription was refused: Method not found"));
}

TEST_F(PoolClient, ReportsItsHashrateInTheDialectsThatHaveAWayUnlessToldNotTo) {
  for (const Dialect dialect : pool_dialects) {
    settings.algorithm = &tiny(dialect);
    const bool has_way = dialect == Dialect::eth_proxy || dialect == Dialect::classic_stratum ||
                         dialect == Dialect::ethereum_stratum_2;
    for (const bool is_wanted : {true, false}) {
      const demo::Server server(tiny(dialect), tiny_epoch(0, tiny(dialect)), speaking(dialect));
      settings.report_hashrate = is_wanted;
      ASSERT_EQ(first_try_at(server.url()), "mines");
      client->report(30'000'000);
      EXPECT_EQ(outcome_of(jobs.back()), Outcome::accepted);
      EXPECT_EQ(server.counts().hashrate_reports, has_way && is_wanted) << to_string(dialect);
    }
  }
}

TEST_F(PoolClient, APoolOfAnotherFamilyOfAlgorithmsIsSaidToBeSo) {
  for (const Dialect theirs : pool_dialects) {
    const demo::Server server(tiny(theirs), tiny_epoch(0, tiny(theirs)), speaking(theirs));
    for (const Dialect ours : {Dialect::eth_proxy, Dialect::kawpow, Dialect::iron_fish}) {
      settings.algorithm = &tiny(ours);
      if (settings.algorithm == &tiny(theirs)) continue;
      const std::string name(settings.algorithm->name);
      EXPECT_THAT(first_try_at(server.url()), AnyOf(HasSubstr("the algorithm is set to " + name),
                                                    HasSubstr("this pool is for " + name)))
          << to_string(theirs);
    }
  }
}

TEST_F(PoolClient, TheTraceShowsBothDirectionsAndNoPassword) {
  settings.password = R"(se"cret)";
  const ScriptedServer echo([](Peer& peer) { peer.say("\x1b[2J" + peer.read_line()); });
  first_try_at("stratum1+tcp://" + echo.address());
  const std::string login =
      R"({"id":1,"jsonrpc":"2.0","method":"eth_submitLogin","params":["W","***"],"worker":"rig"})";
  EXPECT_THAT(trace, ElementsAre("> " + login, "< \\x1b[2J" + login));
}

TEST_F(PoolClient, FollowsARedirectToAnotherHostOnlyIfThatIsAllowed) {
  const demo::Server other(tiny(), tiny_epoch(0), speaking(Dialect::eth_proxy));
  const ScriptedServer first([&](Peer& peer) {
    let_in(peer);
    peer.say(R"({"method":"client.reconnect","params":["localhost",")" +
             std::to_string(other.port()) + R"("]})");
    give_job(peer);
    peer.stay_silent();
  });
  EXPECT_EQ(first_try_at("stratum1+tcp://" + first.address()), "mines");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("ignored a redirect")));
  EXPECT_EQ(other.counts().logins, 0U);

  settings.redirect_hosts = {"localhost"};
  start({"stratum1+tcp://" + first.address()});
  await(jobs, 1);
  EXPECT_EQ(outcome_of(jobs[0]), Outcome::accepted);
  EXPECT_EQ(other.counts().accepted, 1U);
}

TEST_F(PoolClient, ARedirectBeforeAnyJobCostsNoWrongGuessOfTheDialect) {
  const demo::Server other(tiny(), tiny_epoch(0), speaking(std::nullopt));
  const ScriptedServer balancer([&](Peer& peer) {
    peer.read_line();
    peer.say(R"({"method":"client.reconnect","params":["",)" + std::to_string(other.port()) + "]}");
    peer.stay_silent();
  });
  start({balancer.address()});
  await(jobs, 1);
  EXPECT_THAT(logins, ElementsAre("0 EthereumStratum/1.0.0"));
}

TEST_F(PoolClient, ReachesAPoolOverIpv6) {
  std::ostringstream addresses;
  addresses << std::ifstream("/proc/net/if_inet6").rdbuf();
  if (addresses.str().find(std::string(31, '0') + "1") == std::string::npos) {
    GTEST_SKIP() << "this machine has no ::1";
  }
  demo::ServerOptions options = speaking(std::nullopt);
  options.is_ipv6 = true;
  const demo::Server server(tiny(), tiny_epoch(0), options);
  ASSERT_EQ(first_try_at("[::1]:" + std::to_string(server.port())), "mines");
  EXPECT_EQ(outcome_of(jobs[0]), Outcome::accepted);
}

TEST_F(PoolClient, TriesEveryAddressOfAName) {
  const ReservedPort dead;
  const ScriptedServer alive([](Peer& peer) { peer.stay_silent(); });
  const auto at = [](std::uint16_t port) {
    return Tcp::endpoint(asio::ip::address_v4::loopback(), port);
  };
  const auto connection = std::make_shared<Connection>(Tcp::socket(context));
  asio::co_spawn(context,
                 connection->connect({at(dead.number()), at(dead.number()), at(alive.port())}, 1h),
                 asio::detached);
  context.run();
  EXPECT_EQ(connection->failure(), "");
  run_until([&] { return alive.connections() == 1; });
}

TEST_F(PoolClient, ReportsWhatEachDialectMetAtASilentPool) {
  const ScriptedServer silent([](Peer& peer) { peer.stay_silent(); });
  timing.probe = timing.answer = 5ms;
  start({silent.address()});
  await(failures, 1);
  EXPECT_THAT(failures[0], HasSubstr("as EthereumStratum/1.0.0, no answer to mining.subscribe"));
  EXPECT_THAT(failures[0], HasSubstr("as eth-proxy, no answer to eth_submitLogin"));
}

TEST_F(PoolClient, AStopWaitsForTheSharesInFlight) {
  demo::ServerOptions options = speaking(std::nullopt);
  options.job_interval = 20ms;
  const demo::Server server(tiny(), tiny_epoch(0), options);
  start({server.url()});
  await(jobs, 3);
  client->submit({.job = jobs.back(), .solution = solve(*jobs.back())});
  stop(1h);
  ASSERT_EQ(verdicts.size(), 1U);
  EXPECT_TRUE(verdicts[0].round_trip);
  EXPECT_EQ(outcome_of(jobs.back()), Outcome::stale);
  EXPECT_THAT(failures, testing::IsEmpty());
}

TEST_F(PoolClient, AStopCallsSharesUnansweredWhenItsGraceRunsOut) {
  const ScriptedServer pool([](Peer& peer) {
    let_in(peer);
    give_job(peer);
    peer.stay_silent();
  });
  start({"stratum1+tcp://" + pool.address()});
  await(jobs, 1);
  client->submit({.job = jobs[0]});
  stop(5ms);
  ASSERT_EQ(verdicts.size(), 1U);
  EXPECT_EQ(verdicts[0].outcome, Outcome::unanswered);
}

TEST_F(PoolClient, AStopCutsABackOffShort) {
  const ReservedPort dead;
  timing.first_retry = timing.longest_retry = 1h;
  start({dead.address()});
  await(failures, 1);
  stop(1h);
}

TEST_F(PoolClient, MayBeDestroyedAtAnyStepAndIsThenSilent) {
  const demo::Server server(tiny(), tiny_epoch(0), speaking(Dialect::eth_proxy));
  for (std::size_t steps = 0; jobs.empty(); ++steps) {
    start({"localhost:" + std::to_string(server.port())});
    context.restart();
    for (std::size_t i = 0; i < steps && jobs.empty(); ++i) context.run_one();
    client.reset();
    const std::size_t events = logins.size() + jobs.size();
    context.run();
    EXPECT_EQ(logins.size() + jobs.size() + failures.size(), events);
  }
}

TEST_F(PoolClient, APeerThatStopsReadingIsHungUpOnBeforeMemoryGrows) {
  const Tcp::acceptor deaf(context, {asio::ip::address_v4::loopback(), 0});
  Tcp::socket socket(context);
  socket.connect(deaf.local_endpoint());
  const auto connection = std::make_shared<Connection>(std::move(socket));
  for (int i = 0; i < 1000 && connection->failure().empty(); ++i) {
    connection->write(std::string(65536, 'x'));
    context.restart();
    context.poll();
  }
  EXPECT_THAT(connection->failure(), HasSubstr("stopped reading"));
}

TEST_F(PoolClient, TheDemoPoolSaysWhenItsPortIsTaken) {
  const Tcp::acceptor taken(context, {asio::ip::address_v4::loopback(), 0});
  const demo::ServerOptions options{.port = taken.local_endpoint().port()};
  EXPECT_THAT([&] { demo::Server(tiny(), tiny_epoch(0), options); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("already in use")));
}

}  // namespace
}  // namespace dagmine::pool
