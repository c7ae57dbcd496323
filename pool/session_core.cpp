#include "pool/session_core.h"

#include <algorithm>
#include <utility>

#include "pool/text.h"

namespace dagmine::pool {
namespace {

constexpr std::size_t max_recent_warnings = 10;
constexpr auto warning_period = std::chrono::minutes(10);
/// This many rejections before any acceptance point at the settings, not at bad luck.
constexpr std::uint64_t suspicious_rejections = 3;

std::string in_seconds(Clock::duration time) {
  return std::to_string(std::chrono::ceil<std::chrono::seconds>(time).count()) + " s";
}

}  // namespace

void SessionCore::send(const Json& message) {
  actions_.emplace_back(Send{to_line(message)});
}

std::uint64_t SessionCore::send_request(Json request) {
  request["id"] = ++last_id_;
  send(request);
  return last_id_;
}

void SessionCore::ask(Json request, OnReply on_reply) {
  const bool is_probe = setup_.is_probe && last_id_ == 0;
  std::string method(text_of(member(request, "method")));
  step_ = Step{.id = send_request(std::move(request)),
               .method = std::move(method),
               .patience = is_probe ? setup_.timing.probe : setup_.timing.answer,
               .sent = now_,
               .on_reply = std::move(on_reply)};
}

void SessionCore::tell(Json request, OnReply on_reply, std::string hint) {
  told_[send_request(std::move(request))] = std::move(on_reply);
  hint_ = std::move(hint);
  hint_until_ = now_ + setup_.timing.probe;
}

std::string SessionCore::hint_on_close() const {
  return !hint_.empty() && now_ < hint_until_ ? "; " + hint_ : "";
}

bool SessionCore::finish_login(const Json& reply) {
  if (!is_success(reply)) {
    end("the login was refused: " + reason_of(reply));
    return false;
  }
  job_due_ = now_ + setup_.timing.job;
  actions_.emplace_back(LoggedIn{});
  if (early_job_) actions_.emplace_back(std::move(early_job_));
  return true;
}

std::optional<Epoch> SessionCore::epoch_of(const Hash256& seed,
                                           std::optional<std::uint64_t> height) {
  const Algorithm& algorithm = *setup_.pool.algorithm;
  const std::string name(algorithm.name);
  const auto epoch = epoch_with_seed(algorithm, seed);
  if (!epoch) {
    warn("skipped a job whose seed " + to_hex(seed) + " is of no " + name + " epoch");
  } else if (seed_of(*epoch) != seed || (height && epoch_at_height(algorithm, *height) != epoch)) {
    warn("the job's seed or height does not fit " + name + "; mining epoch " +
         std::to_string(epoch->number) + ", but check that this pool is for " + name);
  }
  return epoch;
}

void SessionCore::announce(Job job) {
  job.algorithm = setup_.pool.algorithm;
  job.connection = setup_.connection;
  job.received = now_;
  JobPtr shared = std::make_shared<const Job>(std::move(job));
  if (!job_due_) {
    early_job_ = std::move(shared);
    return;
  }
  job_due_ = now_ + setup_.timing.job;
  std::erase_if(actions_, [](const Action& old) { return std::holds_alternative<JobPtr>(old); });
  actions_.emplace_back(std::move(shared));
}

void SessionCore::warn(const std::string& text) {
  if (now_ >= warnings_until_) {
    recent_warnings_.clear();
    warnings_until_ = now_ + warning_period;
  }
  if (recent_warnings_.size() < max_recent_warnings && recent_warnings_.insert(text).second) {
    actions_.emplace_back(Warning{text});
  }
}

void SessionCore::end(const std::string& reason, std::optional<std::uint16_t> next_port) {
  if (std::exchange(has_ended_, true)) return;
  while (!shares_.empty()) give_up_on_oldest_share("the connection ended before the answer");
  actions_.emplace_back(Ended{.reason = reason, .next_port = next_port});
}

std::string SessionCore::without_password(std::string text) const {
  constexpr std::string_view mask = "***";
  const std::string& password = setup_.pool.password;
  if (password.size() <= mask.size()) return text;  // Masking the usual "x" would garble words.
  for (auto at = text.find(password); at != std::string::npos;
       at = text.find(password, at + mask.size())) {
    text.replace(at, password.size(), mask);
  }
  return text;
}

std::string SessionCore::reason_of(const Json& reply) const {
  return without_password(refusal_of(reply).text);
}

void SessionCore::submit(Json request, Share share) {
  if (shares_.size() >= max_pending_shares) {
    actions_.emplace_back(Verdict{.share = std::move(share),
                                  .outcome = Outcome::unanswered,
                                  .reason = "not sent: too many shares wait for an answer"});
    return;
  }
  shares_[send_request(std::move(request))] = {.share = std::move(share), .sent = now_};
}

void SessionCore::handle_reply(const Json& reply) {
  const std::uint64_t id = number_of(member(reply, "id")).value_or(0);
  if (auto share = shares_.extract(id)) {
    judge(std::move(share.mapped()), reply);
  } else if (const auto told = told_.extract(id)) {
    if (is_success(reply)) hint_.clear();
    if (told.mapped()) told.mapped()(reply);
  } else if (step_ && (step_->id == id || has_error(reply))) {
    // Some pools refuse a login under an id of their own.
    std::exchange(step_, std::nullopt)->on_reply(reply);
  } else if (has_error(reply) && id == 0) {
    warn("the pool says: " + reason_of(reply));
  }
}

void SessionCore::judge(SentShare sent, const Json& reply) {
  Verdict verdict{.share = std::move(sent.share), .round_trip = now_ - sent.sent};
  if (is_success(reply)) {
    verdict.outcome = Outcome::accepted;
    ++accepted_;
  } else {
    verdict.outcome = refusal_of(reply).is_stale ? Outcome::stale : Outcome::rejected;
    verdict.reason = reason_of(reply);
  }
  const bool is_rejected = verdict.outcome == Outcome::rejected;
  actions_.emplace_back(std::move(verdict));
  last_verdict_ = now_;
  hint_.clear();

  if (is_rejected && ++rejected_ == suspicious_rejections && accepted_ == 0) {
    warn("every share so far was rejected; check that this pool is for " +
         std::string(setup_.pool.algorithm->name) + ", as ethash and etchash jobs look alike");
  }
}

void SessionCore::give_up_on_oldest_share(const std::string& reason) {
  auto oldest = shares_.extract(shares_.begin());
  actions_.emplace_back(Verdict{
      .share = std::move(oldest.mapped().share), .outcome = Outcome::unanswered, .reason = reason});
}

void SessionCore::check_deadlines() {
  const Timing& timing = setup_.timing;
  while (!shares_.empty() && now_ >= shares_.begin()->second.sent + timing.answer) {
    // A busy pool drops the odd share. It is dead only if it has answered no other since.
    const bool is_alive = last_verdict_ > shares_.begin()->second.sent;
    give_up_on_oldest_share("no answer in " + in_seconds(timing.answer));
    if (!is_alive) end("no answer to a share in " + in_seconds(timing.answer));
  }
  if (step_ && now_ >= step_->sent + step_->patience) {
    end("no answer to " + step_->method + " in " + in_seconds(step_->patience));
  }
  if (job_due_ && now_ >= *job_due_) end("no job in " + in_seconds(timing.job));
}

Clock::time_point SessionCore::deadline() const {
  constexpr auto never = Clock::time_point::max();
  if (has_ended_) return never;
  return std::min({job_due_.value_or(never), step_ ? step_->sent + step_->patience : never,
                   shares_.empty() ? never : shares_.begin()->second.sent + setup_.timing.answer});
}

}  // namespace dagmine::pool
