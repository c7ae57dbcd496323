// Ergo stratum, as Miningcore and ErgoStratumServer speak it. Each job has its target in decimal.
#include <algorithm>

#include "pool/dialects/stratum.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {
namespace ergo {

Json subscribe(const std::string& agent) {
  return request("mining.subscribe", Json::array({agent}));
}

// The difficulty never sets the target: one server sends it only as information, and the other as a
// multiplier.
std::optional<Difficulty> read_difficulty(const Json& value) {
  const double number = difficulty_in(value).value_or(1);
  const auto rounded = static_cast<std::uint64_t>(number >= 1 ? std::min(number, 0x1p63) : 1);
  return Difficulty{.multiplier = std::max<std::uint64_t>(number_of(value).value_or(rounded), 1)};
}

std::optional<Job> read_job(SessionCore& core, const Difficulty& difficulty, const Json& message) {
  const Json& params = member(message, "params");
  auto job = job_named(element(params, 0));
  const auto height = number_of(element(params, 1));
  const auto header = parse_hash(text_of(element(params, 2)));
  const auto target =
      target_below(digits_of(element(params, 6)),
                   core.setup().pool.difficulty_multiplies ? difficulty.multiplier : 1);
  if (skip_malformed_job(
          core, {{"id", !job}, {"height", !height}, {"message", !header}, {"target", !target}}))
    return std::nullopt;
  // Only ErgoStratumServer writes the block's version as a string.
  if (difficulty.multiplier > 1 && element(params, 5).is_string() &&
      !core.setup().pool.difficulty_multiplies) {
    core.warn(
        "this pool's jobs may have the network's target, which only blocks meet; if no shares are "
        "found, set \"difficulty_multiplies\" to true for it");
  }
  job->work = {.header = *header, .target = *target};
  job->extranonce = core.extranonce();
  job->clean = element(params, 8) == true;
  return core.with_epoch_of_height(std::move(*job), *height);
}

// One server reads the short nonce and the other the whole one. Neither takes an empty filler.
Json submit(const Login& login, const Share& share) {
  return request("mining.submit", {login.joined(), id_of(*share.job), nonce_suffix_of(share),
                                   "undefined", nonce_to_hex(share.solution.nonce)});
}

}  // namespace ergo
}  // namespace

const StratumForm ergo_form{ergo::subscribe, ergo::read_job, ergo::submit, ergo::read_difficulty};

}  // namespace dagmine::pool
