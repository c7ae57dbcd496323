// EthereumStratum/1.0.0, from NiceHash: the pool fixes the start of each nonce.
#include <charconv>

#include "pool/dialects/login.h"
#include "pool/dialects/protocol.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {

constexpr std::size_t max_job_id_bytes = 256;

Json request(const char* method, const Json& params) {
  return {{"method", method}, {"params", params}};
}

/// A number, a number in a string, or 64 hex digits that are the target itself.
std::optional<Target> target_in(const Json& value) {
  if (value.is_number()) return target_of_difficulty(value.get<double>());
  const std::string_view text = text_of(value);
  if (parse_hash(text)) return parse_target(text);
  double difficulty = 0;
  if (std::from_chars(text.begin(), text.end(), difficulty).ptr != text.end()) return std::nullopt;
  return target_of_difficulty(difficulty);
}

/// Other dialects start out like this one, and only their jobs give them away.
const char* foreign_kind_of_job(const Json& params) {
  if (element(params, 4).is_boolean() && element(params, 5).is_number()) return "KawPoW";
  const std::string_view fourth = without_hex_prefix(text_of(element(params, 3)));
  return fourth.size() >= 16 && is_hex(fourth) ? "classic stratum" : nullptr;
}

class EthereumStratum final : public Protocol {
 public:
  explicit EthereumStratum(SessionCore& core)
      : core_(core), login_(login_of(core.setup().pool).joined()) {}

  void log_in() override {
    const Json params = Json::array({core_.setup().agent, "EthereumStratum/1.0.0"});
    core_.ask(request("mining.subscribe", params),
              [this](const Json& reply) { on_subscribed(reply); });
  }

  bool handle(const Json& message) override {
    const std::string_view method = text_of(member(message, "method"));
    const Json& params = member(message, "params");
    if (method == "mining.notify") {
      read_job(message, params);
    } else if (method == "mining.set_difficulty") {
      read_difficulty(element(params, 0));
    } else if (method == "mining.set_extranonce") {
      read_prefix(element(params, 0));
    } else {
      return false;
    }
    return true;
  }

  // The pool glues its prefix to what it is sent, so a whole nonce would be refused.
  [[nodiscard]] Json request_for(const Share& share) const override {
    const Job& job = *share.job;
    const Json id = job.id_is_number ? Json::parse(job.id) : Json(job.id);
    const std::string suffix = nonce_to_hex(share.solution.nonce).substr(job.prefix.digits);
    return request("mining.submit", {login_, id, suffix});
  }

 private:
  void on_subscribed(const Json& reply) {
    const Json& result = member(reply, "result");
    if (has_error(reply) || !(result.is_array() || result == true)) {
      return core_.end("the subscription was refused: " + core_.reason_of(reply));
    }
    const Json& prefix = element(result, 1);
    if (text_of(prefix).starts_with("EthereumStratum")) {
      return core_.end("this is a Karlsen pool, which this version cannot mine on");
    }
    if (!prefix.is_null()) read_prefix(prefix);
    if (core_.has_ended()) return;
    core_.ask(request("mining.authorize", Json::array({login_, core_.setup().pool.password})),
              [this](const Json& answer) { on_authorized(answer); });
  }

  // Only after the login, so that a refusal with no id cannot be taken for a refused login.
  void on_authorized(const Json& reply) {
    if (!core_.finish_login(reply) || !core_.setup().pool.extranonce_subscribe) return;
    core_.tell(request("mining.extranonce.subscribe", Json::array()), {},
               "if this repeats, set \"extranonce_subscribe\" to false for this pool");
  }

  void read_prefix(const Json& value) {
    const std::string_view digits = without_hex_prefix(text_of(value));
    if (!value.is_string() || !(digits.empty() || is_hex(digits))) {
      core_.end("the pool's extranonce is not a string of hex digits");
    } else if (digits.size() > NoncePrefix::max_digits) {
      core_.end("the pool's extranonce has " + std::to_string(digits.size()) +
                " digits; more than 8 leave too few nonces to mine");
    } else {
      prefix_ = {.value = parse_hex_number(digits).value_or(0),
                 .digits = static_cast<std::uint32_t>(digits.size())};
    }
  }

  void read_difficulty(const Json& value) {
    const auto target = target_in(value);
    if (!target) return core_.warn("skipped a difficulty that is not a usable positive number");
    target_ = target;
    // A difficulty is for the next job, but a job that came before any had only a guess.
    if (auto job = std::exchange(job_with_guessed_target_, std::nullopt)) {
      job->work.target = *target;
      core_.announce(std::move(*job));
    }
  }

  void read_job(const Json& message, const Json& params) {
    if (const char* kind = foreign_kind_of_job(params)) {
      return core_.end(std::string("the pool sends ") + kind +
                       " jobs, which this version cannot mine; try another of its ports");
    }
    const Json& id = element(params, 0);
    Job job{.id = id.is_number() ? id.dump() : std::string(text_of(id)),
            .id_is_number = id.is_number(),
            .height = number_of(member(message, "height")),
            .prefix = prefix_,
            .clean = element(params, 3) == true};
    const auto seed = parse_hash(text_of(element(params, 1)));
    const auto header = parse_hash(text_of(element(params, 2)));
    if (!seed || !header || job.id.empty() || job.id.size() > max_job_id_bytes ||
        !is_printable(job.id)) {
      return core_.warn("skipped a job with a malformed id, seed or header");
    }
    check_algorithm(text_of(member(message, "algo")));
    const auto epoch = core_.epoch_of(*seed, job.height);
    if (!epoch) return;

    job.epoch = *epoch;
    job.work = {.header = *header, .target = target_ ? *target_ : *target_of_difficulty(1)};
    if (!target_) job_with_guessed_target_ = job;
    core_.announce(std::move(job));
  }

  void check_algorithm(std::string_view name) {
    const std::string configured(core_.setup().pool.algorithm->name);
    if (name.empty() || lower_case(name) == configured) return;
    core_.warn("the pool's jobs are for " + in_quotes(name) + ", but the algorithm is set to " +
               configured);
  }

  SessionCore& core_;
  std::string login_;
  NoncePrefix prefix_;
  std::optional<Target> target_;
  std::optional<Job> job_with_guessed_target_;
};

}  // namespace

std::unique_ptr<Protocol> make_ethereum_stratum(SessionCore& core) {
  return std::make_unique<EthereumStratum>(core);
}

}  // namespace dagmine::pool
