// The client over real sockets, against the demo pool on loopback.
#include "pool/client.h"

#include <gmock/gmock.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>

#include "pool/connection.h"
#include "tests/pool/tiny_epoch.h"

namespace dagmine::pool {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using Tcp = asio::ip::tcp;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class PoolClient : public testing::Test {
 protected:
  static demo::ServerOptions speaking(std::optional<Dialect> dialect) {
    return {.job_interval = 1h, .hashes_per_share = 2, .dialect = dialect};
  }

  /// A port that is ours, so that a connection to it is refused, or is never answered.
  Tcp::acceptor own_port(bool listens) {
    Tcp::acceptor acceptor(context, Tcp::v4());
    acceptor.bind({asio::ip::address_v4::loopback(), 0});
    if (listens) acceptor.listen();
    return acceptor;
  }

  static std::string url_of(const Tcp::acceptor& acceptor) {
    return "127.0.0.1:" + std::to_string(acceptor.local_endpoint().port());
  }

  void start(const std::vector<std::string>& urls) {
    std::vector<Settings> pools;
    pools.reserve(urls.size());
    for (const std::string& url : urls) {
      pools.push_back({.url = parse_url(url), .algorithm = &tiny(), .user = "W", .worker = "rig"});
    }
    ClientEvents events{
        .connected =
            [this](std::size_t pool, Dialect dialect) {
              logins.push_back(std::to_string(pool) + " " + std::string(to_string(dialect)));
            },
        .disconnected = [this](std::size_t, const std::string& reason,
                               Clock::duration) { failures.push_back(reason); },
        .job = [this](const JobPtr& job) { jobs.push_back(job); },
        .verdict = [this](const Verdict& verdict) { verdicts.push_back(verdict); },
        .warning = [](std::size_t, const std::string& text) { ADD_FAILURE() << text; }};
    client.emplace(context.get_executor(), pools, "test/1", events, timing);
    client->start();
  }

  template <class Events>
  void await(const Events& events, std::size_t count) {
    while (events.size() < count) {
      context.restart();
      if (context.run_one_for(60s) == 0) throw std::runtime_error("the event never came");
    }
  }

  Outcome outcome_of(const JobPtr& job, bool is_valid = true) {
    client->submit({.job = job, .solution = solve(*job, is_valid), .device = 5});
    await(verdicts, verdicts.size() + 1);
    EXPECT_EQ(verdicts.back().share.device, 5U);
    return verdicts.back().outcome;
  }

  /// Returns only if the client leaves no work behind.
  void stop(Clock::duration grace) {
    int calls = 0;
    client->stop(grace, [&calls] { ++calls; });
    context.restart();
    context.run();
    EXPECT_EQ(calls, 1);
  }

  asio::io_context context;
  Timing timing{.probe = 60s, .first_retry = 1ms, .longest_retry = 4ms};
  std::optional<Client> client;
  std::vector<std::string> logins;
  std::vector<std::string> failures;
  std::vector<JobPtr> jobs;
  std::vector<Verdict> verdicts;
};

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

TEST_F(PoolClient, FailsOverAfterThreeRefusedConnections) {
  const Tcp::acceptor dead = own_port(false);
  const demo::Server backup(tiny(), tiny_epoch(0), speaking(std::nullopt));
  start({url_of(dead), backup.url()});
  await(jobs, 1);
  EXPECT_EQ(failures, std::vector<std::string>(3, "cannot connect: Connection refused"));
  EXPECT_THAT(logins, ElementsAre("1 EthereumStratum/1.0.0"));
}

TEST_F(PoolClient, ReportsWhatEachDialectMetAtASilentPool) {
  const Tcp::acceptor silent = own_port(true);
  timing.probe = timing.answer = 5ms;
  start({url_of(silent)});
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
  Tcp::acceptor acceptor = own_port(true);
  Tcp::socket pool(context);
  const std::string zeros = '"' + std::string(64, '0') + '"';
  const std::string lines =
      "{\"id\":1,\"result\":true}\n{\"result\":[" + zeros + "," + zeros + ",\"ff\"]}\n";
  acceptor.async_accept(pool, [&](auto /*error*/) { asio::write(pool, asio::buffer(lines)); });
  start({"stratum1+tcp://" + url_of(acceptor)});
  await(jobs, 1);
  client->submit({.job = jobs[0]});
  stop(5ms);
  ASSERT_EQ(verdicts.size(), 1U);
  EXPECT_EQ(verdicts[0].outcome, Outcome::unanswered);
}

TEST_F(PoolClient, AStopCutsABackOffShort) {
  const Tcp::acceptor dead = own_port(false);
  timing.first_retry = timing.longest_retry = 1h;
  start({url_of(dead)});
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
  const Tcp::acceptor deaf = own_port(true);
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
  const Tcp::acceptor taken = own_port(true);
  const demo::ServerOptions options{.port = taken.local_endpoint().port()};
  EXPECT_THAT([&] { demo::Server(tiny(), tiny_epoch(0), options); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("already in use")));
}

}  // namespace
}  // namespace dagmine::pool
