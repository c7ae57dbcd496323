#include "pool/client.h"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <optional>
#include <random>
#include <utility>

#include "pool/connection.h"
#include "pool/detection.h"
#include "pool/failover.h"
#include "pool/session.h"

namespace dagmine::pool {

namespace asio = boost::asio;
using boost::system::error_code;

/// Lives until its last handler has run, which may be after the client is gone.
class Client::Loop : public std::enable_shared_from_this<Loop> {
 public:
  Loop(const asio::any_io_executor& executor, std::vector<Settings> pools, std::string agent,
       ClientEvents events, const Timing& timing)
      : pools_(std::move(pools)),
        agent_(std::move(agent)),
        events_(std::move(events)),
        timing_(timing),
        failover_(pools_.size(), timing),
        retry_timer_(executor),
        session_timer_(executor) {
    for (const Settings& pool : pools_) {
      const auto sole = sole_dialect_of(*pool.algorithm);
      detections_.emplace_back(sole ? sole : pool.url.dialect);
    }
  }

  /// The caller's calls all come through here, so an event never interrupts another.
  void post(std::function<void(Loop&)> call) {
    asio::post(executor(), [self = shared_from_this(), call = std::move(call)] { call(*self); });
  }

  void start() {
    if (std::exchange(is_running_, true)) return;
    asio::co_spawn(executor(), run(), [self = shared_from_this()](const std::exception_ptr& error) {
      if (error) std::rethrow_exception(error);
      self->is_running_ = false;
      self->report_stopped();
    });
  }

  void submit(Share share) {
    if (!session_) return emit(events_.verdict, verdict_on_orphan(std::move(share)));
    perform(session_->submit(std::move(share), Clock::now()));
  }

  void stop(Clock::duration grace, std::function<void()> done) {
    on_stopped_.push_back(std::move(done));
    stop_by_ = std::min(stop_by_.value_or(Clock::time_point::max()), Clock::now() + grace);
    if (!is_running_) return report_stopped();
    retry_timer_.cancel();
    if (session_) {
      watch_session();
    } else {
      hang_up();
    }
  }

  // NOLINTNEXTLINE(bugprone-exception-escape): cancelling a timer never fails.
  void abandon() noexcept {
    is_abandoned_ = true;
    stop_by_ = Clock::now();
    retry_timer_.cancel();
    hang_up();
  }

 private:
  /// What came of one connection.
  struct Visit {
    bool logged_in = false;
    std::optional<Clock::time_point> first_job;
    bool was_of_use = false;
    Ended ended;

    [[nodiscard]] TryResult result() const {
      if (!first_job) return TryResult::failed;
      return was_of_use ? TryResult::worked : TryResult::brief;
    }
  };

  asio::any_io_executor executor() { return retry_timer_.get_executor(); }

  template <class Event, class... Arguments>
  void emit(const Event& event, const Arguments&... arguments) const {
    if (event && !is_abandoned_) event(arguments...);
  }

  asio::awaitable<void> run() {
    std::optional<HostPort> next_server;
    while (!stop_by_) {
      const std::size_t pool = failover_.pool();
      emit(events_.connecting, pool);
      const std::string reason = co_await try_pool(pool, next_server);
      if (stop_by_) break;

      auto wait = failover_.record(visit_.result(), jitter_(random_));
      if (visit_.ended.banned_until && failover_.pool() == pool) {
        wait = std::clamp<Clock::duration>(
            *visit_.ended.banned_until - std::chrono::system_clock::now(), wait,
            wait + std::chrono::hours(1));
      }
      next_server = failover_.pool() == pool ? visit_.ended.next_server : std::nullopt;
      emit(events_.disconnected, pool, reason, wait);
      if (stop_by_) break;
      error_code cancelled;
      retry_timer_.expires_after(wait);
      co_await retry_timer_.async_wait(asio::redirect_error(asio::use_awaitable, cancelled));
    }
  }

  /// Tries each candidate dialect until one logs in, and stays with it. Gives the reason it ended.
  asio::awaitable<std::string> try_pool(std::size_t pool, std::optional<HostPort> redirect) {
    const HostPort server = redirect.value_or(pools_[pool].url.server);
    const std::vector<Dialect> candidates = detections_[pool].candidates();
    std::string refusals;
    for (const Dialect dialect : candidates) {
      if (stop_by_) break;
      visit_ = {};
      connection_ = std::make_shared<Connection>(Connection::Tcp::socket(executor()));
      co_await connection_->open(server, timing_.connect);
      if (!refusals.empty()) refusals += "; ";
      if (!connection_->failure().empty()) co_return refusals + connection_->failure();

      co_await converse(dialect, dialect != candidates.back());
      detections_[pool].record(dialect, visit_.first_job.has_value());
      if (visit_.logged_in || visit_.ended.next_server || visit_.ended.is_hopeless ||
          candidates.size() == 1) {
        co_return visit_.ended.reason;
      }
      refusals += "as " + std::string(to_string(dialect)) + ", " + visit_.ended.reason;
    }
    co_return refusals;
  }

  asio::awaitable<void> converse(Dialect dialect, bool is_probe) {
    session_.emplace(SessionSetup{.pool = pools_[failover_.pool()],
                                  .pool_index = failover_.pool(),
                                  .dialect = dialect,
                                  .agent = agent_,
                                  .connection = ++connections_,
                                  .is_probe = is_probe,
                                  .timing = timing_});
    perform(session_->start(Clock::now()));
    while (true) {
      const std::string_view bytes = co_await connection_->read();
      if (bytes.empty()) break;
      perform(session_->receive(bytes, Clock::now()));
    }
    perform(session_->close(connection_->failure(), Clock::now()));
    session_.reset();
    session_timer_.cancel();
  }

  void perform(const Actions& actions) {
    for (const Action& action : actions) {
      std::visit([this](const auto& each) { this->act(each); }, action);
    }
    watch_session();
  }

  void act(const Send& send) { connection_->write(send.line); }

  void act(const LoggedIn& login) {
    visit_.logged_in = true;
    emit(events_.connected, failover_.pool(), login.dialect);
  }

  void act(const JobPtr& job) {
    if (!visit_.first_job) visit_.first_job = job->received;
    // A slow miner may find no share for long, so a steady flow of jobs counts as well.
    if (job->received - *visit_.first_job >= timing_.longest_retry) visit_.was_of_use = true;
    if (!stop_by_) emit(events_.job, job);
  }

  void act(const Paused& /*pause*/) { emit(events_.paused); }

  void act(const Traced& /*line*/) {}

  void act(const Verdict& verdict) {
    if (verdict.outcome == Outcome::accepted) visit_.was_of_use = true;
    emit(events_.verdict, verdict);
  }

  void act(const Warning& warning) { emit(events_.warning, failover_.pool(), warning.text); }

  void act(const Ended& ended) {
    visit_.ended = ended;
    connection_->close(ended.reason);
  }

  /// Sets the timer for the session's next deadline, or ends the session if a stop is due.
  void watch_session() {
    if (stop_by_ && (session_->pending_shares() == 0 || Clock::now() >= *stop_by_)) {
      return hang_up();
    }
    session_timer_.expires_at(
        std::min(session_->deadline(), stop_by_.value_or(Clock::time_point::max())));
    session_timer_.async_wait([self = shared_from_this()](error_code cancelled) {
      if (!cancelled && self->session_) self->perform(self->session_->tick(Clock::now()));
    });
  }

  void hang_up() {
    if (connection_) connection_->close("stopped");
  }

  void report_stopped() {
    for (const auto& done : std::exchange(on_stopped_, {})) emit(done);
  }

  std::vector<Settings> pools_;
  std::string agent_;
  ClientEvents events_;
  Timing timing_;

  Failover failover_;
  std::vector<Detection> detections_;
  std::minstd_rand random_{std::random_device{}()};
  std::uniform_real_distribution<double> jitter_;
  asio::steady_timer retry_timer_;

  std::uint64_t connections_ = 0;
  std::shared_ptr<Connection> connection_;
  std::optional<Session> session_;
  asio::steady_timer session_timer_;
  Visit visit_;

  bool is_running_ = false;
  bool is_abandoned_ = false;
  std::optional<Clock::time_point> stop_by_;
  std::vector<std::function<void()>> on_stopped_;
};

Client::Client(const asio::any_io_executor& executor, std::vector<Settings> pools,
               std::string agent, ClientEvents events, Timing timing)
    : loop_(std::make_shared<Loop>(executor, std::move(pools), std::move(agent), std::move(events),
                                   timing)) {}

Client::~Client() {
  loop_->abandon();
}

void Client::start() {
  loop_->post([](Loop& loop) { loop.start(); });
}

void Client::submit(Share share) {
  loop_->post([share = std::move(share)](Loop& loop) { loop.submit(share); });
}

void Client::stop(Clock::duration grace, std::function<void()> done) {
  loop_->post([grace, done = std::move(done)](Loop& loop) { loop.stop(grace, done); });
}

}  // namespace dagmine::pool
