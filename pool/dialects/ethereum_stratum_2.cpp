// EthereumStratum/2.0.0 (EIP-1571): numbers are hex strings, and success is the lack of an error.
#include <algorithm>

#include "pool/dialects/fields.h"
#include "pool/dialects/protocol.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {

constexpr std::string_view protocol_name = to_string(Dialect::ethereum_stratum_2);
constexpr std::uint64_t largest_id = 65535;

/// Some servers write plain JSON numbers.
std::optional<std::uint64_t> hex_number_of(const Json& value) {
  return value.is_number() ? number_of(value) : parse_hex_number(text_of(value));
}

class EthereumStratum2 final : public Protocol {
 public:
  explicit EthereumStratum2(SessionCore& core) : core_(core) { core.wrap_ids_after(largest_id); }

  void log_in() override {
    const HostPort& server = core_.setup().pool.url.server;
    const Json params{{"agent", core_.setup().agent},
                      {"host", server.host},
                      {"port", short_hex(server.port)},
                      {"proto", protocol_name}};
    core_.ask(request("mining.hello", params), [this](const Json& reply) { on_hello(reply); });
  }

  bool handle(const Json& message) override {
    const std::string_view method = text_of(member(message, "method"));
    const Json& params = member(message, "params");
    if (method.empty()) return !is_eth_work(member(message, "result")) && read_verdict(message);
    if (method == "mining.set") {
      read_terms(params);
    } else if (method == "mining.notify") {
      read_job(params);
    } else if (method == "mining.bye") {
      core_.end("the pool said goodbye");
    } else if (method == "mining.reconnect") {
      core_.redirect(text_of(member(params, "host")), hex_number_of(member(params, "port")));
    } else {
      return method == "mining.hashrate";
    }
    return true;
  }

  [[nodiscard]] Json request_for(const Share& share) const override {
    return request("mining.submit", {id_of(*share.job), nonce_suffix_of(share), token_});
  }

  [[nodiscard]] Json report_of(std::uint64_t hashrate) const override {
    return request("mining.hashrate", Json::array({short_hex(hashrate), token_}));
  }

 private:
  void on_hello(const Json& reply) {
    const Json& result = member(reply, "result");
    if (has_error(reply) || text_of(member(result, "proto")) != protocol_name) {
      return core_.fail_login("the greeting", reply);
    }
    core_.mark_understood();
    if (text_of(member(result, "encoding")) == "gzip") {
      return core_.give_up("the pool wants gzip, which dagmine does not speak; try another port");
    }
    const std::uint64_t timeout = hex_number_of(member(result, "timeout")).value_or(0);
    const std::chrono::milliseconds half(500 * std::min<std::uint64_t>(timeout, 3600));
    if (timeout > 0) keep_alive(half);
    core_.ask({{"method", "mining.subscribe"}},
              [this](const Json& answer) { on_subscribed(answer); });
  }

  void keep_alive(Clock::duration interval) {
    core_.after(interval, [this, interval] {
      if (core_.is_logged_in()) core_.send_request({{"method", "mining.noop"}});
      keep_alive(interval);
    });
  }

  void on_subscribed(const Json& reply) {
    if (has_error(reply)) return core_.fail_login("the subscription", reply);
    const Settings& pool = core_.setup().pool;
    core_.ask(request("mining.authorize", Json::array({login_of(pool).joined(), pool.password})),
              [this](const Json& answer) { on_authorized(answer); });
  }

  void on_authorized(const Json& reply) {
    const auto token = job_named(member(reply, "result"));  // It is as opaque as a job's id.
    if (has_error(reply) || !token) return core_.fail_login("the login", reply);
    token_ = id_of(*token);
    core_.finish_login();
  }

  /// Codes in the 200s are acceptances with a remark, and in the 500s faults of the server.
  bool read_verdict(const Json& reply) {
    const std::uint64_t code = number_of(member(member(reply, "error"), "code")).value_or(0);
    const bool is_refused = has_error(reply) || member(reply, "result") == false;
    Outcome outcome = is_refused && code / 100 != 2 ? Outcome::rejected : Outcome::accepted;
    if (is_refused && (code == 202 || refusal_of(reply).is_stale)) outcome = Outcome::stale;
    if (!core_.settle(member(reply, "id"), outcome, reply)) return false;
    if (code / 100 == 5) core_.give_up("the pool reports a fault: " + core_.reason_of(reply));
    return true;
  }

  /// Only what has changed is sent, and it holds from the next job on.
  void read_terms(const Json& params) {
    check_algorithm(core_, member(params, "algo"));
    if (const Json& value = member(params, "extranonce"); !value.is_null()) {
      read_extranonce(core_, value);
    }
    if (const Json& value = member(params, "epoch"); !value.is_null()) {
      const auto number = hex_number_of(value);
      const auto epoch = number ? epoch_numbered(core_.algorithm(), *number) : std::nullopt;
      if (epoch) epoch_ = epoch;
      if (!epoch) core_.warn("skipped an epoch that is malformed or out of range");
    }
    if (const Json& value = member(params, "target"); !value.is_null()) {
      const auto target = parse_target(text_of(value));
      if (!target) core_.warn("skipped a malformed target");
      target_ = target.value_or(target_);
    }
  }

  void read_job(const Json& params) {
    auto job = job_named(element(params, 0));
    const auto header = parse_hash(text_of(element(params, 2)));
    if (skip_malformed_job(core_, {{"id", !job}, {"header", !header}})) return;
    if (!epoch_) return core_.warn("skipped a job that came before any epoch");
    job->work = {.header = *header, .target = target_};
    job->epoch = *epoch_;
    job->height = hex_number_of(element(params, 1));
    job->extranonce = core_.extranonce();
    job->clean = text_of(element(params, 3)) == "1";
    if (job->height && epoch_at_height(core_.algorithm(), *job->height) != epoch_) {
      core_.warn("the job's height does not fit its epoch; going by the epoch, but " +
                 core_.advice_on_algorithm());
    }
    core_.announce(std::move(*job));
  }

  SessionCore& core_;
  Json token_;
  std::optional<Epoch> epoch_;
  Target target_ = *target_of_difficulty(1);
};

}  // namespace

std::unique_ptr<Protocol> make_ethereum_stratum_2(SessionCore& core) {
  return std::make_unique<EthereumStratum2>(core);
}

}  // namespace dagmine::pool
