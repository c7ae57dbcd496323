#include "pool/attempt.h"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <stdexcept>
#include <utility>

namespace dagmine::pool {
namespace {

namespace asio = boost::asio;

using Refusals = std::vector<std::pair<Dialect, std::string>>;

/// Any of the reasons may be the one that matters, such as a refused login among unknown methods.
std::string summary_of(const Refusals& refusals) {
  std::string text;
  bool are_alike = true;
  for (const auto& [dialect, reason] : refusals) {
    are_alike = are_alike && reason == refusals.front().second;
    text += (text.empty() ? "as " : "; as ") + std::string(to_string(dialect)) + ", " + reason;
  }
  return are_alike ? refusals.front().second : text;
}

}  // namespace

Attempt::Attempt(const asio::any_io_executor& executor, SessionSetup setup, PoolMemory& memory,
                 std::vector<Share> blocks, Owner owner)
    : setup_(std::move(setup)),
      memory_(memory),
      blocks_(std::move(blocks)),
      owner_(std::move(owner)),
      timer_(executor) {}

void Attempt::start() {
  asio::co_spawn(timer_.get_executor(), run(),
                 [self = shared_from_this()](const std::exception_ptr& error) {
                   if (error) std::rethrow_exception(error);
                   self->is_over_ = true;
                   self->timer_.cancel();
                   for (Share& block : std::exchange(self->blocks_, {})) {
                     self->owner_.act(*self, Verdict{.share = std::move(block),
                                                     .reason = "not sent: " + self->ended_.reason});
                   }
                   self->owner_.done(*self, self->ended_, self->result());
                 });
}

asio::awaitable<void> Attempt::run() {
  const Clock::time_point started = Clock::now();
  const std::vector<Dialect> candidates = memory_.detection.candidates();
  Refusals refusals;
  for (const Dialect dialect : candidates) {
    ended_ = {.reason = "stopped"};
    if (is_over_) co_return;
    co_await connect();
    if (link_->failure().empty()) {
      setup_.dialect = dialect;
      setup_.is_probe = dialect != candidates.back();
      co_await converse();
      // None of these is the dialect's fault.
      const bool is_excused =
          is_over_ || ended_.next_server || (ended_.is_hopeless && !is_logged_in_);
      if (first_job_ || !is_excused) memory_.detection.record(dialect, first_job_.has_value());
      if (is_logged_in_ || ended_.next_server || ended_.is_hopeless) co_return;
      refusals.emplace_back(dialect, ended_.reason);
    } else {
      refusals.emplace_back(dialect, link_->failure());
      break;
    }
  }
  // Three more waits as long as this one would keep the devices from a backup for minutes.
  ended_ = {.reason = summary_of(refusals),
            .is_hopeless = Clock::now() - started >= setup_.timing.connect};
}

asio::awaitable<void> Attempt::connect() {
  const Settings& pool = setup_.pool;
  link_ = pool.url.is_http ? make_http_link(timer_.get_executor(), pool, setup_.agent)
                           : make_connection(timer_.get_executor());
  // The user may have installed a CA bundle since, as the last refusal advised.
  const bool can_trust = memory_.tls && (memory_.tls->has_authorities || pool.tls.fingerprint);
  try {
    if (pool.url.is_tls && !can_trust) memory_.tls = TlsContext::for_client(pool.tls);
  } catch (const std::runtime_error& error) {
    link_->close(error.what());
    co_return;
  }
  Route route{pool.url.server, pool.proxy, memory_.tls, setup_.timing.connect};
  co_await link_->open(std::move(route));
}

asio::awaitable<void> Attempt::converse() {
  setup_.connection = owner_.number_connection();
  session_.emplace(setup_);
  // Before the first poll, which can make a Ravencoin node forget the block's header.
  while (!blocks_.empty()) {
    Share block = std::move(blocks_.back());
    blocks_.pop_back();
    submit(std::move(block));
  }
  perform(session_->start(Clock::now()));
  while (true) {
    const std::string_view bytes = co_await link_->read();
    if (bytes.empty()) break;
    perform(session_->receive(bytes, Clock::now()));
  }
  perform(session_->close(link_->failure(), Clock::now()));
  session_.reset();
}

void Attempt::submit(Share share) {
  perform(session_->submit(std::move(share), Clock::now()));
}

void Attempt::report(std::uint64_t hashrate) {
  if (session_) perform(session_->report(hashrate, Clock::now()));
}

void Attempt::wind_down(Clock::time_point earliest, Clock::time_point latest) {
  earliest_end_ = std::min(earliest_end_, earliest);
  latest_end_ = std::min(latest_end_, latest);
  watch();
}

void Attempt::perform(const Actions& actions) {
  for (const Action& action : actions) {
    if (const auto* send = std::get_if<Send>(&action)) {
      link_->write(send->line);
    } else if (const auto* ended = std::get_if<Ended>(&action)) {
      ended_ = *ended;
      link_->close(ended->reason);
    } else {
      note(action);
      owner_.act(*this, action);
    }
  }
  watch();
}

void Attempt::note(const Action& action) {
  if (const auto* job = std::get_if<JobPtr>(&action)) {
    if (!first_job_) first_job_ = (*job)->received;
    has_steady_jobs_ = (*job)->received - *first_job_ >= setup_.timing.longest_retry;
  } else if (const auto* verdict = std::get_if<Verdict>(&action)) {
    has_accepted_ = has_accepted_ || verdict->outcome == Outcome::accepted;
    has_rejected_ = has_rejected_ || verdict->outcome == Outcome::rejected;
  } else if (std::holds_alternative<LoggedIn>(action)) {
    is_logged_in_ = true;
  }
}

void Attempt::watch() {
  if (is_over_) return;
  const bool is_idle = blocks_.empty() && (!session_ || session_->pending_shares() == 0);
  const Clock::time_point end = is_idle ? std::min(earliest_end_, latest_end_) : latest_end_;
  if (Clock::now() >= end) {
    is_over_ = true;
    if (link_) link_->close("stopped");
    return;
  }
  timer_.expires_at(session_ ? std::min(session_->deadline(), end) : end);
  timer_.async_wait([self = shared_from_this()](boost::system::error_code cancelled) {
    if (!cancelled) self->perform(self->session_ ? self->session_->tick(Clock::now()) : Actions{});
  });
}

TryResult Attempt::result() const {
  if (!first_job_) return TryResult::failed;
  // A slow miner may find no share for long, so a steady flow of jobs counts as well.
  const bool was_of_use = has_accepted_ || (has_steady_jobs_ && !has_rejected_);
  return was_of_use ? TryResult::worked : TryResult::brief;
}

}  // namespace dagmine::pool
