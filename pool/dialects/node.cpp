// Solo mining. A node has no login and pushes nothing, so it is polled.
#include <algorithm>

#include "pool/dialects/fields.h"
#include "pool/dialects/protocol.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {

/// A node takes a moment to build on a block, so the polls that follow one come ten times as fast.
constexpr int quick_polls_after_block = 10;

class Node : public Protocol {
 public:
  Node(SessionCore& core, Json poll) : core_(core), poll_(std::move(poll)) {}

  void log_in() final { poll(); }

  // Whether the block won or came too late, the job in hand is dead.
  bool handle(const Json& message) final {
    const Outcome outcome = is_accepted(message) ? Outcome::accepted : outcome_of(message);
    if (!core_.settle(member(message, "id"), outcome, message)) return false;
    if (outcome != Outcome::rejected) {
      quick_polls_ = quick_polls_after_block;
      poll();
    }
    return true;
  }

 protected:
  [[nodiscard]] SessionCore& core() const { return core_; }

 private:
  /// Warns of a job that it skips.
  virtual std::optional<Job> read_job(const Json& result) = 0;
  [[nodiscard]] virtual bool is_accepted(const Json& reply) const { return is_success(reply); }
  /// Why the node will never give work, if its answer to a poll says so.
  [[nodiscard]] virtual std::optional<std::string> obstacle_in(const Json& reply) const = 0;

  void poll() {
    if (core_.has_ended() || std::exchange(is_polling_, true)) return;
    core_.ask(poll_, [this](const Json& reply) {
      is_polling_ = false;
      read(reply);
      const Clock::duration interval = core_.setup().timing.poll;
      core_.after(quick_polls_ > 0 ? interval / quick_polls_after_block : interval,
                  [this] { poll(); });
      quick_polls_ = std::max(quick_polls_ - 1, 0);
    });
  }

  void read(const Json& reply) {
    if (const auto obstacle = obstacle_in(reply)) return core_.give_up(*obstacle);
    core_.finish_login();
    if (has_error(reply)) {
      // It is syncing, has no peers or is not mining, and that may pass.
      core_.warn("the node has no work: " + core_.reason_of(reply));
      if (core_.job()) core_.pause();
    } else if (auto job = read_job(member(reply, "result"))) {
      if (core_.job() && core_.job()->work == job->work &&
          core_.job()->extranonce == job->extranonce)
        return core_.renew_job();
      quick_polls_ = 0;
      core_.announce(std::move(*job));
    }
  }

  SessionCore& core_;
  Json poll_;
  bool is_polling_ = false;
  int quick_polls_ = 0;
};

bool has_code(const Json& reply, int code) {
  return member(member(reply, "error"), "code") == code;
}

std::string lacks_method(const SessionCore& core, const std::string& method) {
  return "the node does not know " + method + "; check that it mines, and that it is for " +
         std::string(core.algorithm().name);
}

class EthashNode final : public Node {
 public:
  explicit EthashNode(SessionCore& core) : Node(core, rpc_request("eth_getWork", Json::array())) {}

  [[nodiscard]] Json request_for(const Share& share) const override {
    return rpc_request("eth_submitWork", proof_of(share));
  }

  [[nodiscard]] Json report_of(std::uint64_t hashrate) const override {
    return eth_hashrate_request(core(), hashrate);
  }

 private:
  std::optional<Job> read_job(const Json& result) override { return read_eth_work(core(), result); }

  [[nodiscard]] std::optional<std::string> obstacle_in(const Json& reply) const override {
    if (has_code(reply, unknown_method_code) || member(reply, "error") == 404)
      return lacks_method(core(), "eth_getWork");
    return std::nullopt;
  }
};

/// Also Evrmore's, and Firo's. Firo's keeps a template only if it is told the reward address.
class RavencoinNode final : public Node {
 public:
  explicit RavencoinNode(SessionCore& core)
      : Node(core, request_for_template(core.setup().pool.reward_address)),
        has_address_(!core.setup().pool.reward_address.empty()) {}

  // The node looks the header up as text, so it goes back exactly as it came. Without `0x`, Firo's
  // reads the nonce as decimal.
  [[nodiscard]] Json request_for(const Share& share) const override {
    return rpc_request("pprpcsb", {share.job->id, to_hex(share.solution.proof),
                                   "0x" + nonce_to_hex(share.solution.nonce)});
  }

 private:
  static Json request_for_template(const std::string& address) {
    return rpc_request("getblocktemplate",
                       address.empty() ? Json::array() : Json::array({Json::object(), address}));
  }

  // Firo's node stores a good block before it looks for a duplicate, and so always finds one.
  [[nodiscard]] bool is_accepted(const Json& reply) const override {
    const Json& result = member(reply, "result");
    return is_success(reply) ||
           (has_address_ && !has_error(reply) && (result == "duplicate" || result.is_null()));
  }

  [[nodiscard]] std::optional<std::string> obstacle_in(const Json& reply) const override {
    constexpr int bad_address_code = -5;
    // A node answers parameters that it does not expect with the method's help.
    const bool is_help = refusal_of(reply).text.starts_with("getblocktemplate");
    const std::string_view algorithm = core().algorithm().name;
    if (has_code(reply, unknown_method_code)) {
      return lacks_method(core(), "getblocktemplate") +
             ". dagmine cannot mine solo on a Quai node, which has calls of its own; use a pool";
    }
    if (algorithm == "meowpow" && (is_help || lacks_header(reply))) {
      return "dagmine cannot mine solo on a Meowcoin node, which has no pprpcsb; use a pool";
    }
    if (is_help && has_address_) {
      return "this node takes no \"reward_address\"; leave that out, and start the node with "
             "-miningaddress";
    }
    if (is_help)
      return "dagmine cannot mine solo on this node, whose getblocktemplate differs from "
             "Ravencoin's; use a pool";
    if (has_address_ && has_code(reply, bad_address_code)) {
      return "the node refused the \"reward_address\": " + core().reason_of(reply);
    }
    if (algorithm == "firopow" && !has_address_) {
      return "a Firo node takes no block unless it is told whom to pay; set \"reward_address\" "
             "for this pool, or give --reward-address";
    }
    if (lacks_header(reply)) {
      return "the node's template has no pprpcheader; start the node with -miningaddress";
    }
    return std::nullopt;
  }

  static bool lacks_header(const Json& reply) {
    const Json& result = member(reply, "result");
    return result.contains("target") && result.contains("height") &&
           member(result, "pprpcheader").is_null();
  }

  std::optional<Job> read_job(const Json& result) override {
    const Json& id = member(result, "pprpcheader");
    const auto header = parse_hash(text_of(id));
    const auto target = parse_target(text_of(member(result, "target")));
    const auto height = number_of(member(result, "height"));
    if (skip_malformed_job(core(), {{"header", !header}, {"target", !target}, {"height", !height}}))
      return std::nullopt;
    auto job = core().with_epoch_of_height(
        {.id = std::string(text_of(id)), .work = {.header = *header, .target = *target}}, *height);
    const auto epoch = number_of(member(result, "pprpcepoch"));
    if (job && epoch && *epoch != job->epoch.number) {
      core().warn("the node's epoch does not fit its height; " + core().advice_on_algorithm());
    }
    return job;
  }

  bool has_address_;
};

/// It takes no JSON-RPC, so its requests name a path. ErgoStratumProxy offers the same two.
class ErgoNode final : public Node {
 public:
  explicit ErgoNode(SessionCore& core)
      : Node(core, {{"method", "GET"}, {"path", candidate_path}}) {}

  [[nodiscard]] Json request_for(const Share& share) const override {
    return {{"method", "POST"},
            {"path", "/mining/solution"},
            {"body", {{"n", nonce_to_hex(share.solution.nonce)}}}};
  }

 private:
  static constexpr const char* candidate_path = "/mining/candidate";

  [[nodiscard]] std::optional<std::string> obstacle_in(const Json& reply) const override {
    if (!has_code(reply, 404)) return std::nullopt;
    return lacks_method(core(), candidate_path) +
           "; it needs mining = true and useExternalMiner = true";
  }

  std::optional<Job> read_job(const Json& result) override {
    if (result == Json::object()) {
      core().warn("the proxy has no work");
      if (core().job()) core().pause();
      return std::nullopt;
    }
    const auto header = parse_hash(text_of(member(result, "msg")));
    const auto target = target_below(digits_of(member(result, "b")));
    const auto height = number_of(member(result, result.contains("h") ? "h" : "height"));
    if (skip_malformed_job(core(),
                           {{"message", !header}, {"target", !target}, {"height", !height}})) {
      core().warn(core().advice_on_algorithm());
      return std::nullopt;
    }
    if (result.contains("extraNonce1")) read_extranonce(core(), member(result, "extraNonce1"));
    return core().with_epoch_of_height({.id = to_hex(*header),
                                        .work = {.header = *header, .target = *target},
                                        .extranonce = core().extranonce()},
                                       *height);
  }
};

}  // namespace

std::unique_ptr<Protocol> make_node(SessionCore& core) {
  const Dialect dialect = core.setup().dialect;
  if (dialect == Dialect::ergo_node) return std::make_unique<ErgoNode>(core);
  if (dialect == Dialect::get_work) return std::make_unique<EthashNode>(core);
  if (dialect == Dialect::get_block_template) return std::make_unique<RavencoinNode>(core);
  refuse_dialect(dialect, "node");
}

}  // namespace dagmine::pool
