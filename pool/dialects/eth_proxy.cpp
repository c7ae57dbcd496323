// eth-proxy: a node's getWork calls over a socket, with jobs pushed as replies.
#include "pool/dialects/login.h"
#include "pool/dialects/protocol.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {

bool is_hex_text(const Json& value) {
  return is_hex(without_hex_prefix(text_of(value)));
}

/// After the target comes a height with `0x`, or btcpool's nonce prefix without.
void read_fourth_element(const Json& value, Job& job) {
  constexpr std::uint32_t prefix_digits = 6;
  const std::string_view text = text_of(value);
  if (without_hex_prefix(text) != text) {
    job.height = parse_hex_number(text);
  } else if (text.size() == prefix_digits && is_hex(text)) {
    job.prefix = {.value = *parse_hex_number(text), .digits = prefix_digits};
  } else {
    job.height = number_of(value);
  }
}

class EthProxy final : public Protocol {
 public:
  explicit EthProxy(SessionCore& core) : core_(core), login_(login_of(core.setup().pool)) {}

  void log_in() override {
    const Json params = Json::array({login_.account, core_.setup().pool.password});
    core_.ask(with_worker(request("eth_submitLogin", params)), [this](const Json& reply) {
      if (core_.finish_login(reply)) ask_for_work();
    });
  }

  // A job's id is 0, absent or that of a share in flight, so only its shape tells what it is.
  bool handle(const Json& message) override {
    const Json& result = member(message, "result");
    const bool is_job = is_hex_text(element(result, 0)) && is_hex_text(element(result, 1)) &&
                        is_hex_text(element(result, 2));
    if (is_job) read_job(result);
    return is_job;
  }

  [[nodiscard]] Json request_for(const Share& share) const override {
    return with_worker(request("eth_submitWork", {"0x" + nonce_to_hex(share.solution.nonce),
                                                  "0x" + to_hex(share.job->work.header),
                                                  "0x" + to_hex(share.solution.result.mix_hash)}));
  }

 private:
  static Json request(const char* method, const Json& params) {
    return {{"jsonrpc", "2.0"}, {"method", method}, {"params", params}};
  }

  [[nodiscard]] Json with_worker(Json message) const {
    if (!login_.worker.empty()) message["worker"] = login_.worker;
    return message;
  }

  void ask_for_work() {
    core_.tell(request("eth_getWork", Json::array()), [this](const Json& reply) {
      core_.warn("the pool has no job yet: " + core_.reason_of(reply));
    });
  }

  void read_job(const Json& result) {
    const auto header = parse_hash(text_of(element(result, 0)));
    const auto seed = parse_hash(text_of(element(result, 1)));
    const auto target = parse_target(text_of(element(result, 2)));
    if (!header || !seed || !target) {
      return core_.warn("skipped a job with a malformed header, seed or target");
    }
    Job job{.id = to_hex(*header), .work = {.header = *header, .target = *target}};
    read_fourth_element(element(result, 3), job);
    if (const auto epoch = core_.epoch_of(*seed, job.height)) {
      job.epoch = *epoch;
      core_.announce(std::move(job));
    }
  }

  SessionCore& core_;
  Login login_;
};

}  // namespace

std::unique_ptr<Protocol> make_eth_proxy(SessionCore& core) {
  return std::make_unique<EthProxy>(core);
}

}  // namespace dagmine::pool
