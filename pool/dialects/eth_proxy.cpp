// eth-proxy: a node's getWork calls over a socket, with jobs pushed as replies.
#include "pool/dialects/fields.h"
#include "pool/dialects/login.h"
#include "pool/dialects/protocol.h"

namespace dagmine::pool {
namespace {

class EthProxy final : public Protocol {
 public:
  explicit EthProxy(SessionCore& core) : core_(core), login_(login_of(core.setup().pool)) {}

  void log_in() override {
    const Json params = Json::array({login_.account, core_.setup().pool.password});
    core_.ask(login_.with_worker(rpc_request("eth_submitLogin", params)),
              [this](const Json& reply) {
                if (core_.finish_login(reply)) ask_for_work();
              });
  }

  // A job's id is 0, absent or that of a share in flight, so only its shape tells what it is.
  bool handle(const Json& message) override {
    const Json& result = member(message, "result");
    if (!is_eth_work(result)) return false;
    if (auto job = read_eth_work(core_, result)) core_.announce(std::move(*job));
    return true;
  }

  [[nodiscard]] Json request_for(const Share& share) const override {
    return login_.with_worker(rpc_request("eth_submitWork", proof_of(share)));
  }

  [[nodiscard]] Json report_of(std::uint64_t hashrate) const override {
    return login_.with_worker(eth_hashrate_request(core_, hashrate));
  }

 private:
  void ask_for_work() {
    core_.tell(rpc_request("eth_getWork", Json::array()), [this](const Json& reply) {
      core_.warn("the pool has no job yet: " + core_.reason_of(reply));
    });
  }

  SessionCore& core_;
  Login login_;
};

}  // namespace

std::unique_ptr<Protocol> make_eth_proxy(SessionCore& core) {
  return std::make_unique<EthProxy>(core);
}

}  // namespace dagmine::pool
