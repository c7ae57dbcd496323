// What every dialect shares: requests and their deadlines, the login, jobs and verdicts.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "pool/message.h"
#include "pool/session.h"

namespace dagmine::pool {

class SessionCore {
 public:
  using OnReply = std::function<void(const Json& reply)>;

  explicit SessionCore(SessionSetup setup) : setup_(std::move(setup)) {}

  // For dialects. Requests are given their id here.

  [[nodiscard]] const SessionSetup& setup() const { return setup_; }
  void send(const Json& message);
  /// A step of the login. The session ends if no reply comes.
  void ask(Json request, OnReply on_reply);
  /// A request that pools may ignore. If this one hangs up soon after, `hint` joins the reason.
  void tell(Json request, OnReply on_reply = {}, std::string hint = {});
  /// Logs in on a success, and otherwise ends the session with the pool's reason.
  bool finish_login(const Json& reply);
  /// The epoch of a job, with a warning if it is doubtful or if there is none.
  std::optional<Epoch> epoch_of(const Hash256& seed, std::optional<std::uint64_t> height);
  /// Adds the algorithm, connection and time. A job that comes before the login waits for it.
  void announce(Job job);
  /// Drops repeats, and all past a few in ten minutes.
  void warn(const std::string& text);
  void end(const std::string& reason, std::optional<std::uint16_t> next_port = {});
  /// Some pools echo what they were sent, and what they send is logged.
  [[nodiscard]] std::string without_password(std::string text) const;
  [[nodiscard]] std::string reason_of(const Json& reply) const;

  // For the session.

  void set_time(Clock::time_point now) { now_ = now; }
  void submit(Json request, Share share);
  void handle_reply(const Json& reply);
  void check_deadlines();
  Actions take_actions() { return std::exchange(actions_, {}); }

  [[nodiscard]] Clock::time_point deadline() const;
  [[nodiscard]] std::size_t pending_shares() const { return shares_.size(); }
  [[nodiscard]] bool has_ended() const { return has_ended_; }
  [[nodiscard]] std::string hint_on_close() const;

 private:
  struct Step {
    std::uint64_t id = 0;
    std::string method;
    Clock::duration patience{};
    Clock::time_point sent;
    OnReply on_reply;
  };

  struct SentShare {
    Share share;
    Clock::time_point sent;
  };

  std::uint64_t send_request(Json request);
  void judge(SentShare sent, const Json& reply);
  void give_up_on_oldest_share(const std::string& reason);

  SessionSetup setup_;
  Clock::time_point now_;
  Actions actions_;
  bool has_ended_ = false;

  std::uint64_t last_id_ = 0;
  std::optional<Step> step_;
  std::map<std::uint64_t, OnReply> told_;
  std::string hint_;
  Clock::time_point hint_until_;

  std::optional<Clock::time_point> job_due_;  ///< Set from the login on.
  JobPtr early_job_;

  std::map<std::uint64_t, SentShare> shares_;
  std::optional<Clock::time_point> last_verdict_;
  std::uint64_t accepted_ = 0;
  std::uint64_t rejected_ = 0;

  std::set<std::string> recent_warnings_;
  Clock::time_point warnings_until_;
};

}  // namespace dagmine::pool
