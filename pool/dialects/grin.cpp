// Grin's stratum, which MimbleWimble Coin shares. Replies repeat their request's method.
#include <algorithm>

#include "pool/dialects/fields.h"
#include "pool/dialects/protocol.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {

constexpr std::size_t pre_pow_bytes = 238;
constexpr int stale_code = -32503;
constexpr int syncing_code = -32000;

/// What the chain multiplies a proof's difficulty by. No chain has a graph that is too small for
/// one.
std::optional<std::uint64_t> graph_weight(std::uint32_t edge_bits) {
  if (edge_bits < 23) return std::nullopt;
  return std::uint64_t{edge_bits} << (edge_bits - 23);
}

class Grin final : public Protocol {
 public:
  explicit Grin(SessionCore& core) : core_(core) { core.write_ids_as_text(); }

  void log_in() override {
    core_.ask(login_request(core_), [this](const Json& reply) {
      if (member(reply, "result").contains("job"))
        return core_.give_up(core_.mismatch("cuckaroo29"));
      if (core_.finish_login(reply)) poll();
    });
  }

  bool handle(const Json& message) override {
    const std::string_view method = text_of(member(message, "method"));
    const bool is_reply = message.contains("result") || message.contains("error");
    if (method == "job" && message.contains("params")) {
      read_job(member(message, "params"));
    } else if (!is_reply) {
      return false;
    } else if (!settle_as_stale(message)) {
      core_.handle_reply(member(message, "result").contains("job") ? message
                                                                   : with_plain_result(message));
    }
    return true;
  }

  [[nodiscard]] Json request_for(const Share& share) const override {
    return rpc_request("submit", {{"edge_bits", core_.algorithm().edge_bits},
                                  {"height", share.job->work.height},
                                  {"job_id", id_of(*share.job)},
                                  {"nonce", share.solution.nonce},
                                  {"pow", edges_of(share)}});
  }

 private:
  /// False unless the reply is to a share, and says that its job is over.
  bool settle_as_stale(const Json& reply) {
    const Json& code = member(member(reply, "error"), "code");
    if (code != stale_code && code != syncing_code) return false;
    if (!core_.settle(member(reply, "id"), Outcome::stale, reply)) return false;
    if (code == syncing_code) core_.pause();
    return true;
  }

  /// No job comes with the login, and a node that is syncing must be asked again.
  void poll() {
    const Timing& timing = core_.setup().timing;
    if (core_.job()) {
      core_.tell(rpc_request("keepalive", nullptr));
    } else {
      core_.tell(rpc_request("getjobtemplate", nullptr), [this](const Json& reply) {
        if (member(reply, "result").is_object()) return read_job(member(reply, "result"));
        if (!core_.job()) core_.warn("the pool has no job yet: " + core_.reason_of(reply));
      });
    }
    core_.after(core_.job() ? timing.keepalive : timing.probe, [this] { poll(); });
  }

  /// Pools have disagreed on whether it includes the weight. No card would be given so much
  /// without.
  Target target_of(std::uint64_t difficulty) {
    const auto weight = graph_weight(core_.algorithm().edge_bits);
    if (!weight || difficulty < *weight) return grin_target(difficulty);
    core_.warn("the pool's difficulty is taken to include the graph's weight of " +
               std::to_string(*weight));
    return grin_target(difficulty, *weight);
  }

  void read_job(const Json& params) {
    if (params.contains("blob")) {
      core_.warn("skipped a job with a blob; " + core_.advice_on_algorithm());
      return core_.give_up_unless_job(core_.mismatch("cuckaroo29"));
    }
    auto job = job_named(member(params, "job_id"));
    const std::string_view pre_pow = text_of(member(params, "pre_pow"));
    const auto height = number_of(member(params, "height"));
    const std::uint64_t difficulty = number_of(member(params, "difficulty")).value_or(0);
    const Json& prefix = member(params, "xn");  // NiceHash's.
    std::array<std::uint8_t, pre_pow_bytes> bytes{};
    if (skip_malformed_job(core_, {{"id", !job},
                                   {"pre_pow", !parse_hex(pre_pow, bytes)},
                                   {"height", !height},
                                   {"difficulty", difficulty == 0},
                                   {"prefix", !is_prefix_or_none(prefix)}}))
      return;
    if (!prefix.is_null()) read_extranonce(core_, prefix);
    job->work = core_.algorithm().family->read_work(core_.algorithm(), pre_pow, height);
    job->work.target = target_of(difficulty);
    job->height = height;
    job->extranonce = core_.extranonce();
    job->clean =
        member(params, "cleanjob") == true || !core_.job() || core_.job()->height != height;
    core_.announce(std::move(*job));
  }

  SessionCore& core_;
};

}  // namespace

std::unique_ptr<Protocol> make_grin(SessionCore& core) {
  return std::make_unique<Grin>(core);
}

}  // namespace dagmine::pool
