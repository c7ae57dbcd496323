#include "pool/dialects/fields.h"

#include "base/text.h"
#include "kernels/algo/cycle.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {

constexpr std::size_t max_job_id_bytes = 256;
/// With more, a single card searches all of a job in seconds.
constexpr std::uint32_t ample_prefix_digits = 8;

bool is_hex_text(const Json& value) {
  return is_hex(without_hex_prefix(text_of(value)));
}

/// After the target comes a height with `0x`, or btcpool's nonce prefix without.
void read_fourth_element(const Json& value, Job& job) {
  constexpr std::uint32_t extranonce_digits = 6;
  const std::string_view text = text_of(value);
  if (without_hex_prefix(text) != text) {
    job.height = parse_hex_number(text);
  } else if (text.size() == extranonce_digits && is_hex(text)) {
    job.extranonce = {.value = *parse_hex_number(text), .digits = extranonce_digits};
  } else {
    job.height = number_of(value);
  }
}

}  // namespace

Json request(const char* method, const Json& params) {
  return {{"method", method}, {"params", params}};
}

Json rpc_request(const char* method, const Json& params) {
  return {{"jsonrpc", "2.0"}, {"method", method}, {"params", params}};
}

Json with_worker(const Login& login, Json request) {
  if (!login.worker.empty()) request["worker"] = login.worker;
  return request;
}

Json login_request(const SessionCore& core) {
  const Settings& pool = core.setup().pool;
  return rpc_request(
      "login",
      {{"login", login_of(pool).joined()}, {"pass", pool.password}, {"agent", core.setup().agent}});
}

Json with_plain_result(Json reply) {
  const Json& result = member(reply, "result");
  const std::string word =
      lower_case(text_of(result.is_object() ? member(result, "status") : result));
  if (word == "ok" || word.starts_with("blockfound")) reply["result"] = true;
  return reply;
}

std::string short_hex(std::uint64_t number) {
  const std::string digits = nonce_to_hex(number);
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

Json proof_of(const Share& share) {
  return {"0x" + nonce_to_hex(share.solution.nonce), "0x" + to_hex(share.job->work.header),
          "0x" + to_hex(share.solution.proof)};
}

Json edges_of(const Share& share) {
  return cycle_of(*share.job->algorithm, share.solution.proof);
}

std::string nonce_suffix_of(const Share& share) {
  return nonce_to_hex(share.solution.nonce).substr(share.job->extranonce.digits);
}

Json eth_hashrate_request(const SessionCore& core, std::uint64_t hashrate) {
  return rpc_request("eth_submitHashrate",
                     Json::array({"0x" + short_hex(hashrate), "0x" + to_hex(core.setup().rig_id)}));
}

bool skip_malformed_job(SessionCore& core, std::initializer_list<Field> fields) {
  const Field* const field = std::ranges::find_if(fields, &Field::is_malformed);
  if (field == fields.end()) return false;
  core.warn("skipped a job with a malformed " + std::string(field->name));
  return true;
}

std::optional<Job> job_named(const Json& id) {
  Job job{.id = id.is_number() ? id.dump() : std::string(text_of(id)),
          .id_is_number = id.is_number()};
  if (job.id.empty() || job.id.size() > max_job_id_bytes || !is_printable(job.id)) return {};
  return job;
}

Json id_of(const Job& job) {
  return job.id_is_number ? Json::parse(job.id) : Json(job.id);
}

bool is_extranonce(const Json& value) {
  const std::string_view digits = without_hex_prefix(text_of(value));
  return is_hex(digits) && digits.size() <= Extranonce::max_digits;
}

bool is_prefix_or_none(const Json& value) {
  return value.is_null() || value == Json("") || is_extranonce(value);
}

void read_extranonce(SessionCore& core, const Json& value) {
  const std::string_view digits = without_hex_prefix(text_of(value));
  if (!value.is_string() || !(digits.empty() || is_hex(digits))) {
    return core.end("the pool's extranonce is not a string of hex digits");
  }
  const std::string length = "the pool's extranonce has " + std::to_string(digits.size());
  if (digits.size() > Extranonce::max_digits) {
    return core.end(length + " digits, and so leaves no nonces to search");
  }
  const Extranonce prefix{.value = parse_hex_number(digits).value_or(0),
                          .digits = static_cast<std::uint32_t>(digits.size())};
  if (prefix.digits > ample_prefix_digits) {
    core.warn(length + " digits, which leaves " + std::to_string(prefix.range().count) +
              " nonces a job; the devices idle once they have searched those");
  }
  core.set_extranonce(prefix);
}

void check_algorithm(SessionCore& core, const Json& name) {
  const std::string_view text = text_of(name);
  if (text.empty() || lower_case(text) == core.algorithm().name) return;
  core.warn(core.mismatch(in_quotes(text)));
}

bool is_eth_work(const Json& result) {
  return is_hex_text(element(result, 0)) && is_hex_text(element(result, 1)) &&
         is_hex_text(element(result, 2));
}

std::optional<Job> read_eth_work(SessionCore& core, const Json& result) {
  const auto header = parse_hash(text_of(element(result, 0)));
  const auto seed = parse_hash(text_of(element(result, 1)));
  const auto target = parse_target(text_of(element(result, 2)));
  if (skip_malformed_job(core, {{"header", !header}, {"seed", !seed}, {"target", !target}}))
    return std::nullopt;
  Job job{.id = to_hex(*header), .work = {.header = *header, .target = *target}};
  read_fourth_element(element(result, 3), job);
  if (!core.algorithm().has_periods()) return core.with_epoch_of_seed(std::move(job), *seed);

  // The height picks the program, so it also picks the epoch, even if the seed disagrees.
  const std::optional<std::uint64_t> height = job.height;
  if (!height) {
    core.warn("skipped a job with no height, as for ethash or etchash; " +
              core.advice_on_algorithm());
    core.give_up_unless_job(core.mismatch("ethash or etchash"));
    return std::nullopt;
  }
  auto placed = core.with_epoch_of_height(std::move(job), *height);
  if (placed && seed_of(placed->epoch) != *seed) {
    core.warn("the job's seed does not fit its height; going by the height, but " +
              core.advice_on_algorithm());
  }
  return placed;
}

}  // namespace dagmine::pool
