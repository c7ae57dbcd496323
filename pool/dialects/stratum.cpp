#include "pool/dialects/stratum.h"

#include <charconv>

#include "base/text.h"
#include "pool/dialects/protocol.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {

const StratumForm& form_of(Dialect dialect) {
  if (dialect == Dialect::kawpow) return kawpow_form;
  if (dialect == Dialect::ergo) return ergo_form;
  if (dialect == Dialect::karlsen) return karlsen_form;
  if (dialect == Dialect::classic_stratum) return classic_stratum_form;
  if (dialect == Dialect::ethereum_stratum) return ethereum_stratum_form;
  refuse_dialect(dialect, "form of stratum");
}

/// The logins are alike, so only the shape of a job tells the dialects apart.
Dialect dialect_of_job(const Json& params) {
  if (element(params, 4).is_boolean() && element(params, 5).is_number()) return Dialect::kawpow;
  const Json& second = element(params, 1);
  if (second.is_number() && element(params, 3) == Json("")) return Dialect::ergo;
  if (second.is_array() || text_of(second).size() == 80) return Dialect::karlsen;
  if (params.size() == 4 && number_of(second) && text_of(second).size() < 20 &&
      element(params, 3).is_string())
    return Dialect::conflux;
  const std::string_view fourth = without_hex_prefix(text_of(element(params, 3)));
  const bool is_target = fourth.size() >= 16 && is_hex(fourth);
  return is_target ? Dialect::classic_stratum : Dialect::ethereum_stratum;
}

/// For a message: what a job of this shape is for. Nothing if its shape proves nothing.
std::optional<std::string> chain_of_job(Dialect shape, const Json& params) {
  if (shape == Dialect::kawpow) return "kawpow or a relative";
  if (shape == Dialect::ergo) return "autolykos2";
  if (shape == Dialect::karlsen) return "fishhashplus";
  if (shape == Dialect::conflux) return "octopus";
  if (parse_hash(text_of(element(params, 1)))) return "ethash or etchash";
  return std::nullopt;
}

/// The extranonce in the result of a subscription, or null. The standard form is
/// `[subscriptions, extranonce]`.
const Json& extranonce_in(const Json& result) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the caller holds the reply.
  if (is_extranonce(result)) return result;
  for (const char* name : {"extranonce", "extranonce1", "extra_nonce"}) {
    if (result.contains(name)) return member(result, name);
  }
  const Json& first = element(result, 0);
  // The subscription without its brackets: a method, a session id and a version.
  if (text_of(first).starts_with("mining.")) return element(result, 3);
  // Alone, or with the size of the rest of the nonce.
  if (is_extranonce(first) && !element(result, 1).is_string()) return first;
  return element(result, 1);
}

class Stratum final : public Protocol {
 public:
  explicit Stratum(SessionCore& core) : core_(core), login_(login_of(core.setup().pool)) {}

  void log_in() override {
    core_.ask(form_of(core_.setup().dialect).subscribe(core_.setup().agent),
              [this](const Json& reply) { on_subscribed(reply); });
  }

  bool handle(const Json& message) override {
    const std::string_view method = text_of(member(message, "method"));
    const Json& first = element(member(message, "params"), 0);
    if (method == "mining.notify") {
      read_job(message);
    } else if (method == "mining.set_difficulty") {
      read_difficulty(first);
    } else if (method == "mining.set_extranonce" || method == "set_extranonce") {
      read_extranonce(core_, first);
    } else {
      return method == "mining.set_target";  // It only announces the target in the next job.
    }
    return true;
  }

  [[nodiscard]] Json request_for(const Share& share) const override {
    return form_of(share.job->dialect).submit(login_, share);
  }

  [[nodiscard]] Json report_of(std::uint64_t hashrate) const override {
    if (core_.dialect() != Dialect::classic_stratum) return {};
    return with_worker(login_, eth_hashrate_request(core_, hashrate));
  }

 private:
  [[nodiscard]] bool is_for_ethash() const { return !sole_dialect_of(core_.algorithm()); }

  void on_subscribed(const Json& reply) {
    const Json& result = member(reply, "result");
    if (has_error(reply) || result == false) {
      return core_.fail_login("the subscription", reply,
                              is_for_ethash() ? "" : core_.advice_on_algorithm());
    }
    const Json& prefix = extranonce_in(result);
    const bool is_karlsen = text_of(prefix).starts_with("EthereumStratum");
    if (is_karlsen && core_.dialect() != Dialect::karlsen) {
      return core_.give_up(core_.mismatch("fishhashplus, as it is a Karlsen pool"));
    }
    if (!is_karlsen && !prefix.is_null()) read_extranonce(core_, prefix);
    if (core_.has_ended()) return;
    const auto make = core_.setup().dialect == Dialect::classic_stratum ? rpc_request : request;
    core_.ask(make("mining.authorize", Json::array({login_.joined(), core_.setup().pool.password})),
              [this, is_usual = result.is_structured()](const Json& answer) {
                if (is_usual) core_.mark_understood();  // Whatever this answer is.
                on_authorized(answer);
              });
  }

  // Only after the login, so that a refusal with no id cannot be taken for a refused login.
  void on_authorized(const Json& reply) {
    if (!core_.finish_login(reply) || !core_.setup().pool.extranonce_subscribe) return;
    if (core_.dialect() == Dialect::classic_stratum) return;
    core_.tell(request("mining.extranonce.subscribe", Json::array()), {},
               "if this repeats, set \"extranonce_subscribe\" to false for this pool");
  }

  void read_difficulty(const Json& value) {
    const auto difficulty = form_of(core_.dialect()).read_difficulty(value);
    if (!difficulty) return core_.warn("skipped a difficulty that is not a usable positive number");
    // A difficulty is for the next job, but a job that came before any had only a guess. Karlsen's
    // applies at once.
    const bool is_first = !std::exchange(difficulty_, difficulty).has_value();
    const bool is_for_job_in_hand = core_.dialect() == Dialect::karlsen ||
                                    (is_first && core_.dialect() == Dialect::ethereum_stratum);
    if (!is_for_job_in_hand || !core_.job()) return;
    Job job = *core_.job();
    job.work.target = difficulty->target;
    core_.announce(std::move(job));
  }

  void read_job(const Json& message) {
    const Json& params = member(message, "params");
    const Dialect shape = dialect_of_job(params);
    const bool is_ethash = shape == Dialect::ethereum_stratum || shape == Dialect::classic_stratum;
    const Dialect dialect = is_for_ethash() && is_ethash ? shape : core_.setup().dialect;
    if (shape == Dialect::kawpow && is_for_ethash()) {
      return core_.give_up(core_.mismatch("kawpow or a relative"));
    }
    // KawPoW's jobs begin as Ethash's do, so its form tells those two apart.
    const bool may_be_kawpow = is_ethash && dialect == Dialect::kawpow;
    if (!may_be_kawpow && skip_job_of_another_chain(core_, dialect, params)) return;
    const StratumForm& form = form_of(dialect);
    auto job = form.read_job(core_, difficulty_ ? *difficulty_ : *form.read_difficulty(1), message);
    if (!job) return;
    core_.set_dialect(dialect);
    core_.announce(std::move(*job));
  }

  SessionCore& core_;
  Login login_;
  std::optional<Difficulty> difficulty_;
};

}  // namespace

bool skip_job_of_another_chain(SessionCore& core, Dialect dialect, const Json& params) {
  const Dialect shape = dialect_of_job(params);
  const auto chain = shape != dialect ? chain_of_job(shape, params) : std::nullopt;
  if (!chain) return false;
  core.warn("skipped a job: " + core.mismatch(*chain));
  core.give_up_unless_job(core.mismatch(*chain));
  return true;
}

std::optional<double> difficulty_in(const Json& value) {
  if (value.is_number()) return value.get<double>();
  const std::string_view text = text_of(value);
  double difficulty = 0;
  if (std::from_chars(text.begin(), text.end(), difficulty).ptr != text.end()) return std::nullopt;
  return difficulty;
}

std::optional<Difficulty> read_usual_difficulty(const Json& value) {
  const auto target = parse_hash(text_of(value))
                          ? parse_target(text_of(value))
                          : target_of_difficulty(difficulty_in(value).value_or(0));
  return target ? std::optional(Difficulty{*target}) : std::nullopt;
}

std::unique_ptr<Protocol> make_stratum(SessionCore& core) {
  return std::make_unique<Stratum>(core);
}

}  // namespace dagmine::pool
