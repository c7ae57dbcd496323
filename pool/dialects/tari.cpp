// Tari's dialect for Cuckaroo29, which has the form of Monero's. The first job comes with the
// login.
#include <algorithm>
#include <bit>

#include "pool/dialects/fields.h"
#include "pool/dialects/protocol.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {

constexpr std::size_t max_token_bytes = 256;

/// 64 bits in little-endian hex, which the difficulty divides into the largest such number.
std::optional<Target> read_target(const Json& value) {
  std::array<std::uint8_t, 8> bytes{};
  if (!parse_hex(text_of(value), bytes)) return std::nullopt;
  const auto limit = std::bit_cast<std::uint64_t>(bytes);
  return limit != 0 ? std::optional(tari_target(UINT64_MAX / limit)) : std::nullopt;
}

class Tari final : public Protocol {
 public:
  explicit Tari(SessionCore& core) : core_(core) {}

  void log_in() override {
    core_.ask(login_request(core_), [this](const Json& reply) { on_login(reply); });
  }

  bool handle(const Json& message) override {
    const std::string_view method = text_of(member(message, "method"));
    if (method == "job") {
      read_job(member(message, "params"));
    } else if (method.empty() && core_.is_logged_in()) {
      core_.handle_reply(with_plain_result(message));
    } else if (method == "login") {
      core_.give_up(core_.mismatch("cuckatoo32 or cuckatoo31"));  // Only Grin's replies repeat it.
    } else {
      return false;
    }
    return true;
  }

  [[nodiscard]] Json request_for(const Share& share) const override {
    return rpc_request("submit", {{"id", token_},
                                  {"job_id", id_of(*share.job)},
                                  {"nonce", nonce_to_hex(share.solution.nonce)},
                                  {"pow", edges_of(share)},
                                  {"result", to_hex(share.solution.final_hash)}});
  }

 private:
  void on_login(const Json& reply) {
    const Json& result = member(reply, "result");
    const Json& job = member(result, "job");
    if (has_error(reply) || !job.is_object()) {
      if (!core_.finish_login(with_plain_result(reply))) return;
    } else {
      core_.finish_login();
      read_job(job);
    }
    const Json& token = member(result, "id");
    if (token.is_number_integer() ||
        (token.is_string() && text_of(token).size() <= max_token_bytes)) {
      token_ = token;
    }
    keep_alive();
  }

  // Tari's blocks for one algorithm are minutes apart, so an answer counts as a sign of life.
  void keep_alive() {
    core_.after(core_.setup().timing.keepalive, [this] {
      core_.tell(rpc_request("keepalived", {{"id", token_}}), [this](const Json& reply) {
        if (core_.job() && !has_error(reply)) core_.renew_job();
      });
      keep_alive();
    });
  }

  void read_job(const Json& params) {
    const std::string_view blob = text_of(member(params, "blob"));
    if (blob.size() > 2 * sizeof(Hash256) + 2) {
      core_.warn("skipped a job whose blob is longer than 32 bytes, as for RandomX; " +
                 core_.advice_on_algorithm());
      return core_.give_up_unless_job(core_.mismatch("another algorithm"));
    }
    auto job = job_named(member(params, "job_id"));
    const auto header = parse_hash(blob);
    const auto target = read_target(member(params, "target"));
    const Json& prefix = member(params, "xn");
    if (skip_malformed_job(core_, {{"id", !job},
                                   {"blob", !header},
                                   {"target", !target},
                                   {"prefix", !is_prefix_or_none(prefix)}}))
      return;
    if (!prefix.is_null()) read_extranonce(core_, prefix);
    job->work = {.header = *header, .target = *target};
    job->height = number_of(member(params, "height"));
    job->extranonce = core_.extranonce();
    job->clean = !core_.job() || !job->height || core_.job()->height != job->height;
    core_.announce(std::move(*job));
  }

  SessionCore& core_;
  Json token_ = "";
};

}  // namespace

std::unique_ptr<Protocol> make_tari(SessionCore& core) {
  return std::make_unique<Tari>(core);
}

}  // namespace dagmine::pool
