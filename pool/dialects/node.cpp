// Solo mining. A node has no login and pushes nothing, so it is polled.
#include "pool/dialects/fields.h"
#include "pool/dialects/protocol.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {

class Node : public Protocol {
 public:
  Node(SessionCore& core, const char* method) : core_(core), method_(method) {}

  void log_in() final { poll(); }
  bool handle(const Json& /*message*/) final { return false; }

 protected:
  [[nodiscard]] SessionCore& core() const { return core_; }

 private:
  /// Warns of a job that it skips.
  virtual std::optional<Job> read_job(const Json& result) = 0;

  void poll() {
    core_.ask(rpc_request(method_, Json::array()), [this](const Json& reply) {
      read(reply);
      core_.after(core_.setup().timing.poll, [this] { poll(); });
    });
  }

  void read(const Json& reply) {
    if (member(member(reply, "error"), "code") == -32601) {
      return core_.give_up("the node does not know " + std::string(method_) +
                           "; check that it mines, and that it is for " +
                           std::string(core_.algorithm().name));
    }
    core_.finish_login();
    if (has_error(reply)) {
      // It is syncing, has no peers or is not mining, and that may pass.
      core_.warn("the node has no work: " + core_.reason_of(reply));
      if (std::exchange(work_, std::nullopt)) core_.pause();
    } else if (auto job = read_job(member(reply, "result"))) {
      if (std::exchange(work_, job->work) == job->work) return core_.renew_job();
      core_.announce(std::move(*job));
    }
  }

  SessionCore& core_;
  const char* method_;
  std::optional<Work> work_;
};

class EthashNode final : public Node {
 public:
  explicit EthashNode(SessionCore& core) : Node(core, "eth_getWork") {}

  [[nodiscard]] Json request_for(const Share& share) const override {
    return rpc_request("eth_submitWork", proof_of(share));
  }

  [[nodiscard]] Json report_of(std::uint64_t hashrate) const override {
    return eth_hashrate_request(core(), hashrate);
  }

 private:
  std::optional<Job> read_job(const Json& result) override { return read_eth_work(core(), result); }
};

class RavencoinNode final : public Node {
 public:
  explicit RavencoinNode(SessionCore& core) : Node(core, "getblocktemplate") {}

  // The node looks the header up as text, so it goes back exactly as it came.
  [[nodiscard]] Json request_for(const Share& share) const override {
    return rpc_request("pprpcsb", {share.job->id, to_hex(share.solution.result.mix_hash),
                                   nonce_to_hex(share.solution.nonce)});
  }

 private:
  std::optional<Job> read_job(const Json& result) override {
    const Json& id = member(result, "pprpcheader");
    const auto header = parse_hash(text_of(id));
    const auto target = parse_target(text_of(member(result, "target")));
    const auto height = number_of(member(result, "height"));
    if (id.is_null() && target && height) {
      core().give_up("the node's template has no pprpcheader; start the node with -miningaddress");
      return std::nullopt;
    }
    if (!header || !target || !height) {
      core().warn("skipped a template with a malformed header, target or height");
      return std::nullopt;
    }
    auto job = core().with_epoch_of_height(
        {.id = std::string(text_of(id)), .work = {.header = *header, .target = *target}}, *height);
    const auto epoch = number_of(member(result, "pprpcepoch"));
    if (job && epoch && *epoch != job->epoch.number) {
      core().warn("the node's epoch does not fit its height; " + core().advice_on_algorithm());
    }
    return job;
  }
};

}  // namespace

std::unique_ptr<Protocol> make_node(SessionCore& core) {
  if (core.setup().dialect == Dialect::get_work) return std::make_unique<EthashNode>(core);
  return std::make_unique<RavencoinNode>(core);
}

}  // namespace dagmine::pool
