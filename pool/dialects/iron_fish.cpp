// Iron Fish's dialect, for FishHash. It is not JSON-RPC: arguments are in `body`, and the server
// numbers its own messages.
#include <algorithm>
#include <cstring>

#include "pool/dialects/fields.h"
#include "pool/dialects/protocol.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {

constexpr std::size_t header_bytes = 180;
/// Where a block header has its height, as a little-endian word.
constexpr std::size_t height_offset = 32;

bool is_iron_fish_error(const Json& message) {
  return member(message, "error").contains("id");
}

/// Ends the session on a mining.disconnect.
void leave(SessionCore& core, const Json& body, const std::string& reason) {
  Ended ended{.reason = reason, .skips_retry = true};
  if (const auto unix_ms = number_of(member(body, "bannedUntil"))) {
    constexpr std::uint64_t latest_ms = std::uint64_t{1} << 42;  // The clock holds no more.
    ended.banned_until.emplace(std::chrono::milliseconds(std::min(*unix_ms, latest_ms)));
    ended.reason += "; the pool has banned this address for a while";
  }
  core.end(std::move(ended));
}

class IronFish final : public Protocol {
 public:
  explicit IronFish(SessionCore& core) : core_(core) { core.tolerate_unanswered_shares(); }

  void log_in() override {
    const Login login = login_of(core_.setup().pool);
    Json body{{"version", 3},
              {"agent", core_.setup().agent},
              {"publicAddress", login.account},
              {"extend", Json::array({"mining.submitted"})}};
    if (!login.worker.empty()) body["name"] = login.worker;
    core_.ask({{"method", "mining.subscribe"}, {"body", body}}, [this](const Json& reply) {
      core_.give_up("the pool does not speak Iron Fish's dialect (" + core_.reason_of(reply) +
                    "); " + core_.advice_on_algorithm());
    });
  }

  // The server hangs up on whatever it does not know, so nothing else is ever answered.
  bool handle(const Json& message) override {
    const std::string_view method = text_of(member(message, "method"));
    const Json& body = member(message, "body");
    if (is_iron_fish_error(message)) {
      read_error(message);
    } else if (method == "mining.subscribed") {
      const Json& prefix = member(body, "xn");
      if (!prefix.is_null()) read_extranonce(core_, prefix);
      if (!core_.has_ended()) core_.finish_login();
    } else if (method == "mining.set_target") {
      read_target(member(body, "target"));
    } else if (method == "mining.notify") {
      read_job(body);
    } else if (method == "mining.submitted") {
      read_verdict(body);
    } else if (method == "mining.wait_for_work") {
      job_without_target_.reset();
      core_.pause();
    } else if (method == "mining.disconnect") {
      const Json& text = member(body, member(body, "message").is_string() ? "message" : "reason");
      leave(core_, body, "the pool hung up: " + core_.reason_of({{"error", text}}));
    } else {
      return core_.is_logged_in() || !method.empty();
    }
    return true;
  }

  [[nodiscard]] Json request_for(const Share& share) const override {
    const Json body{{"miningRequestId", id_of(*share.job)},
                    {"randomness", nonce_to_hex(share.solution.nonce)}};
    return {{"method", "mining.submit"}, {"body", body}};
  }

 private:
  /// A refused login does not end the session yet, as the length of the ban may follow.
  void read_error(const Json& message) {
    if (!core_.is_logged_in()) {
      core_.give_up_unless_job("the login was refused: " + core_.reason_of(message));
    } else if (!core_.settle(member(member(message, "error"), "id"), outcome_of(message),
                             message)) {
      core_.warn("the pool says: " + core_.reason_of(message));
    }
  }

  void read_target(const Json& value) {
    const auto target = parse_target(text_of(value));
    if (!target) return core_.warn("skipped a malformed target");
    target_ = target;
    if (auto job = std::exchange(job_without_target_, std::nullopt)) announce(std::move(*job));
  }

  void read_job(const Json& body) {
    auto job = job_named(member(body, "miningRequestId"));
    const std::string_view header = text_of(member(body, "header"));
    std::array<std::uint8_t, header_bytes> block{};
    if (skip_malformed_job(core_, {{"id", !job}, {"header", !parse_hex(header, block)}})) return;
    std::uint32_t height = 0;
    std::memcpy(&height, &block.at(height_offset), sizeof(height));
    job->work = core_.algorithm().family->read_work(core_.algorithm(), header, std::nullopt);
    job->height = height;
    if (target_) return announce(std::move(*job));
    job_without_target_ = std::move(job);
  }

  void announce(Job job) {
    job.work.target = *target_;
    job.extranonce = core_.extranonce();
    job.clean = true;
    core_.announce(std::move(job));
  }

  void read_verdict(const Json& body) {
    const Json reply{{"result", member(body, "result")}, {"data", member(body, "message")}};
    core_.settle(member(body, "id"), outcome_of(reply), reply);
  }

  SessionCore& core_;
  std::optional<Target> target_;
  std::optional<Job> job_without_target_;
};

}  // namespace

std::unique_ptr<Protocol> make_iron_fish(SessionCore& core) {
  return std::make_unique<IronFish>(core);
}

bool notice_iron_fish(SessionCore& core, const Json& message) {
  if (core.setup().dialect == Dialect::iron_fish) return false;
  if (is_iron_fish_error(message)) {
    core.give_up_unless_job(core.mismatch("fishhash"));
  } else if (member(message, "body").is_object()) {
    leave(core, member(message, "body"), core.mismatch("fishhash"));
  } else {
    return false;
  }
  return true;
}

}  // namespace dagmine::pool
