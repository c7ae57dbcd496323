// Conflux stratum, which the node speaks and pools imitate. The subscription is the login.
#include "pool/dialects/fields.h"
#include "pool/dialects/protocol.h"
#include "pool/dialects/stratum.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {

/// The reply with a verdict that is plain `true` or `false`. The node's is an array with the reason
/// second, and its old manual shows strings.
Json in_usual_form(const Json& reply) {
  const Json& result = member(reply, "result");
  const Json& verdict = result.is_array() ? element(result, 0) : result;
  Json usual = reply;
  if (verdict == true || verdict == "true") {
    usual["result"] = true;
  } else if (verdict == false || verdict == "false") {
    usual["result"] = false;
    usual["data"] = element(result, 1);
  }
  return usual;
}

class Conflux final : public Protocol {
 public:
  explicit Conflux(SessionCore& core) : core_(core), login_(login_of(core.setup().pool).joined()) {}

  void log_in() override {
    core_.ask(rpc_request("mining.subscribe", Json::array({login_, core_.setup().pool.password})),
              [this](const Json& reply) { on_subscribed(reply); });
  }

  bool handle(const Json& message) override {
    const std::string_view method = text_of(member(message, "method"));
    if (method == "mining.notify") {
      read_job(message);
    } else if (method.empty() && !is_eth_work(member(message, "result"))) {
      core_.handle_reply(core_.is_logged_in() ? in_usual_form(message) : message);
    } else {
      return false;
    }
    return true;
  }

  [[nodiscard]] Json request_for(const Share& share) const override {
    return rpc_request("mining.submit",
                       {login_, id_of(*share.job), "0x" + nonce_to_hex(share.solution.nonce),
                        "0x" + to_hex(share.job->work.header)});
  }

 private:
  void on_subscribed(const Json& reply) {
    const Json& result = member(reply, "result");
    if (result.is_array() && result.size() > 1 && result[0] != false && !has_error(reply)) {
      return core_.give_up("the pool's answer to the login is that of another chain's stratum; " +
                           core_.advice_on_algorithm());
    }
    core_.finish_login(in_usual_form(reply));
  }

  void read_job(const Json& message) {
    const Json& params = member(message, "params");
    if (skip_job_of_another_chain(core_, Dialect::conflux, params)) return;
    auto job = job_named(element(params, 0));
    const auto height = number_of(element(params, 1));
    const auto header = parse_hash(text_of(element(params, 2)));
    const auto limit = parse_target(text_of(element(params, 3)));
    const auto target = limit ? target_below(*limit) : std::nullopt;
    const Json& prefix = member(message, "xn");  // NiceHash's.
    if (skip_malformed_job(core_, {{"id", !job},
                                   {"height", !height},
                                   {"header", !header},
                                   {"target", !target},
                                   {"prefix", !is_prefix_or_none(prefix)}}))
      return;
    job->work = {.header = *header, .target = *target};
    auto placed = core_.with_epoch_of_height(std::move(*job), *height);
    if (!placed) return;
    if (!prefix.is_null()) read_extranonce(core_, prefix);
    placed->extranonce = core_.extranonce();
    core_.announce(std::move(*placed));
  }

  SessionCore& core_;
  std::string login_;
};

}  // namespace

std::unique_ptr<Protocol> make_conflux(SessionCore& core) {
  return std::make_unique<Conflux>(core);
}

}  // namespace dagmine::pool
