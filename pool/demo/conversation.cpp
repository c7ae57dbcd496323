#include "pool/demo/conversation.h"

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/algo/ethash.h"
#include "kernels/algo/keccak.h"
#include "pool/difficulty.h"

namespace dagmine::pool::demo {
namespace {

/// open-ethereum-pool bans for a longer line.
constexpr std::size_t max_request_bytes = 1024;
constexpr auto login_patience = std::chrono::seconds(30);
constexpr auto pacer_period = std::chrono::milliseconds(250);

/// Difficulty 1 takes 2^48 / 0xffff hashes.
double difficulty_of(double hashes_per_share) {
  return std::clamp(hashes_per_share, 1.0, 0x1p128) * 0xffffp-48;
}

bool is_lower_hex(std::string_view text, std::size_t digits) {
  return text.size() == digits && is_hex(text) && lower_case(text) == text;
}

bool is_prefixed_lower_hex(std::string_view text, std::size_t digits) {
  return text.starts_with("0x") && is_lower_hex(text.substr(2), digits);
}

Json notification(const char* method, const Json& params) {
  return {{"id", nullptr}, {"method", method}, {"params", params}};
}

}  // namespace

bool Claim::holds() const {
  const HashResult result = ethash(epoch->dataset, work.header, nonce);
  return work.target.is_met_by(result.final_hash) && (!mix_hash || *mix_hash == result.mix_hash);
}

Conversation::Conversation(const Algorithm& algorithm, const ServerOptions& options,
                           std::shared_ptr<const EpochData> epoch, std::uint64_t seed,
                           Clock::time_point now)
    : algorithm_(algorithm),
      options_(options),
      epoch_(std::move(epoch)),
      seed_(seed),
      prefix_(to_hex(keccak256(bytes_of(seed))).substr(0, options.prefix_digits)),
      now_(now),
      lines_(max_request_bytes),
      pacer_(options.shares_per_second, now),
      job_due_(now + login_patience) {}

Output Conversation::receive(std::string_view bytes, Clock::time_point now) {
  now_ = now;
  for (const Line& line : lines_.feed(bytes)) {
    if (output_.hang_up) break;
    if (const auto request = parse_message(line.text)) {
      handle(*request);
    } else {
      refuse_and_hang_up(nullptr, -1, line.too_long ? "Request too long" : "Malformed request");
    }
  }
  return std::exchange(output_, {});
}

Output Conversation::settle(const Claim& claim, bool holds) {
  --claims_;
  const Json id = Json::parse(claim.request_id);
  if (holds) {
    output_.counts = {.accepted = 1, .accepted_hashes = claim.work.target.expected_hashes()};
    reply(id, true);
  } else {
    ++output_.counts.rejected;
    refuse(id, 23, "Invalid share");
  }
  return std::exchange(output_, {});
}

Output Conversation::tick(Clock::time_point now) {
  now_ = now;
  const bool is_due = now >= job_due_;
  if (login_.empty()) return {.hang_up = is_due};
  const bool has_changed = !options_.hashes_per_share && pacer_.on_tick(now);
  if (is_due) job_due_ = now + options_.job_interval;
  if (is_due || has_changed) push_job();
  return std::exchange(output_, {});
}

Output Conversation::set_epoch(std::shared_ptr<const EpochData> epoch, Clock::time_point now) {
  epoch_ = std::move(epoch);
  pacer_.pause(now);
  if (!login_.empty()) push_job();
  return std::exchange(output_, {});
}

Clock::time_point Conversation::deadline() const {
  // The login may come at any moment, and the first interval starts with it.
  return std::min(job_due_, now_ + std::min(pacer_period, options_.job_interval));
}

void Conversation::handle(const Json& request) {
  const std::string_view method = text_of(member(request, "method"));
  const Json& id = member(request, "id");
  const Json& params = member(request, "params");
  const Dialect dialect =
      method.starts_with("mining.") ? Dialect::ethereum_stratum : Dialect::eth_proxy;
  const bool is_spoken = dialect == dialect_.value_or(options_.dialect.value_or(dialect));
  const bool is_known =
      is_spoken && (dialect == Dialect::eth_proxy ? handle_proxy(method, id, params)
                                                  : handle_stratum(method, id, params));
  if (!is_known) refuse_and_hang_up(id, -3, "Method not found");
}

bool Conversation::handle_stratum(std::string_view method, const Json& id, const Json& params) {
  const std::string_view name = to_string(Dialect::ethereum_stratum);
  if (method == "mining.subscribe") {
    if (text_of(element(params, 1)) != name) return false;
    dialect_ = Dialect::ethereum_stratum;
    reply(id, {Json::array({"mining.notify", nonce_to_hex(seed_), name}), prefix_});
  } else if (!dialect_) {
    refuse_and_hang_up(id, 25, "Not subscribed");
  } else if (method == "mining.extranonce.subscribe") {
    reply(id, true);
  } else if (method == "mining.authorize") {
    log_in(id, params);
    if (!output_.hang_up) push_job();
  } else if (method == "mining.submit") {
    submit_stratum(id, params);
  } else {
    return false;
  }
  return true;
}

bool Conversation::handle_proxy(std::string_view method, const Json& id, const Json& params) {
  if (method == "eth_submitLogin") {
    dialect_ = Dialect::eth_proxy;
    log_in(id, params);
    add_job();  // It is not sent until the miner asks.
  } else if (!dialect_) {
    refuse_and_hang_up(id, 25, "Not subscribed");
  } else if (method == "eth_getWork") {
    reply(id, proxy_job());
  } else if (method == "eth_submitHashrate") {
    reply(id, true);
  } else if (method == "eth_submitWork") {
    submit_proxy(id, params);
  } else {
    return false;
  }
  return true;
}

void Conversation::log_in(const Json& id, const Json& params) {
  login_ = text_of(element(params, 0));
  if (login_.empty()) return refuse_and_hang_up(id, -1, "Invalid login");
  ++output_.counts.logins;
  job_due_ = now_ + options_.job_interval;
  reply(id, true);
}

void Conversation::submit_stratum(const Json& id, const Json& params) {
  const std::string suffix(text_of(element(params, 2)));
  if (login_.empty() || text_of(element(params, 0)) != login_) {
    ++output_.counts.rejected;
    refuse(id, 24, "Unauthorized worker");
  } else if (params.size() != 3 || !is_lower_hex(prefix_ + suffix, 16)) {
    ++output_.counts.rejected;
    refuse_and_hang_up(id, 20, "Malformed PoW result");
  } else {
    take_share(id, text_of(element(params, 1)), *parse_hex_number(prefix_ + suffix), std::nullopt);
  }
}

void Conversation::submit_proxy(const Json& id, const Json& params) {
  const std::string_view nonce = text_of(element(params, 0));
  const std::string_view header = text_of(element(params, 1));
  const std::string_view mix_hash = text_of(element(params, 2));
  if (params.size() != 3 || !is_prefixed_lower_hex(nonce, 16) ||
      !is_prefixed_lower_hex(header, 64) || !is_prefixed_lower_hex(mix_hash, 64)) {
    ++output_.counts.rejected;
    return refuse_and_hang_up(id, -1, "Malformed PoW result");
  }
  take_share(id, header, *parse_hex_number(nonce), parse_hash(mix_hash));
}

void Conversation::take_share(const Json& id, std::string_view job_id, std::uint64_t nonce,
                              std::optional<Hash256> mix_hash) {
  const auto job = std::ranges::find(jobs_, job_id, &IssuedJob::id);
  if (job == jobs_.end()) {
    ++output_.counts.stale;
    return refuse(id, 21, "Job not found");
  }
  if (claims_ == max_claims) {
    ++output_.counts.rejected;
    return refuse(id, 20, "Too many shares wait to be verified");
  }
  if (!job->nonces.insert(nonce).second) {
    ++output_.counts.rejected;
    return refuse(id, 22, "Duplicate share");
  }
  ++claims_;
  output_.claims.push_back({.request_id = id.dump(),
                            .epoch = job->epoch,
                            .work = job->work,
                            .nonce = nonce,
                            .mix_hash = mix_hash});
  const bool is_paced = job->epoch == epoch_ && !options_.hashes_per_share;
  if (is_paced && pacer_.on_share(job->hashes_per_share, now_)) push_job();
}

void Conversation::add_job() {
  const Hash256 header = keccak256(bytes_of(std::array{seed_, ++jobs_issued_}));
  const bool is_proxy = dialect_ == Dialect::eth_proxy;
  jobs_.push_front({.id = is_proxy ? "0x" + to_hex(header) : std::to_string(jobs_issued_),
                    .epoch = epoch_,
                    .hashes_per_share = hashes_per_share(),
                    .work = {header, *target_of_difficulty(difficulty_of(hashes_per_share()))}});
  if (jobs_.size() > live_jobs) jobs_.pop_back();
}

void Conversation::push_job() {
  const bool is_first = jobs_.empty();
  const bool is_new_difficulty = is_first || jobs_.front().hashes_per_share != hashes_per_share();
  add_job();
  if (dialect_ == Dialect::eth_proxy) return reply(0, proxy_job());

  if (is_new_difficulty) {
    const Json difficulty = Json::array({difficulty_of(hashes_per_share())});
    output_.text += to_line(notification("mining.set_difficulty", difficulty));
  }
  const IssuedJob& job = jobs_.front();
  Json message = notification(
      "mining.notify", {job.id, to_hex(seed_of(epoch_->epoch)), to_hex(job.work.header), is_first});
  message["height"] = std::to_string(first_height_of(algorithm_, epoch_->epoch));
  message["algo"] = algorithm_.name;
  output_.text += to_line(message);
}

Json Conversation::proxy_job() const {
  const IssuedJob& job = jobs_.front();
  // Like real pools, it drops the target's leading zeros.
  std::string target = to_hex(job.work.target.boundary);
  target.erase(0, target.find_first_not_of('0') / 2 * 2);
  return {job.id, "0x" + to_hex(seed_of(job.epoch->epoch)), "0x" + target,
          "0x" + nonce_to_hex(first_height_of(algorithm_, job.epoch->epoch))};
}

double Conversation::hashes_per_share() const {
  return options_.hashes_per_share.value_or(pacer_.hashes_per_share());
}

void Conversation::reply(const Json& id, const Json& result) {
  output_.text += to_line({{"id", id}, {"result", result}, {"error", nullptr}});
}

void Conversation::refuse(const Json& id, int code, const char* text) {
  const Json error = dialect_ == Dialect::ethereum_stratum
                         ? Json::array({code, text, nullptr})
                         : Json{{"code", code}, {"message", text}};
  output_.text += to_line({{"id", id}, {"result", nullptr}, {"error", error}});
}

void Conversation::refuse_and_hang_up(const Json& id, int code, const char* text) {
  refuse(id, code, text);
  output_.hang_up = true;
}

}  // namespace dagmine::pool::demo
