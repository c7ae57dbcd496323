// KawPoW stratum, also for its relatives. The height is an input of the hash, so it picks the epoch
// even if the seed disagrees.
#include "pool/dialects/stratum.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {
namespace kawpow {

Json subscribe(const std::string& agent) {
  return request("mining.subscribe", Json::array({agent}));
}

bool has_seed(const Algorithm& algorithm, std::uint64_t height, const Hash256& seed) {
  const auto epoch = epoch_at_height(algorithm, height);
  return epoch && seed_of(*epoch) == seed;
}

/// Relatives have epochs of other lengths, so a seed and a height together point at a chain.
void check_seed(SessionCore& core, std::uint64_t height, const Hash256& seed) {
  if (has_seed(core.algorithm(), height, seed)) return;
  for (const Algorithm& other : algorithms()) {
    if (other.family == core.algorithm().family && has_seed(other, height, seed)) {
      return core.warn(core.mismatch(std::string(other.name) + ", by their seed and height"));
    }
  }
  core.warn("the job's seed does not fit its height; going by the height, but " +
            core.advice_on_algorithm());
}

std::optional<Job> read_job(SessionCore& core, const Difficulty& /*difficulty*/,
                            const Json& message) {
  const Json& params = member(message, "params");
  auto job = job_named(element(params, 0));
  const auto header = parse_hash(text_of(element(params, 1)));
  const auto seed = parse_hash(text_of(element(params, 2)));
  const auto target = parse_target(text_of(element(params, 3)));
  const auto height = number_of(element(params, 5));
  if (header && seed && element(params, 5).is_null()) {
    core.warn("skipped a job with no height, as for ethash or etchash; " +
              core.advice_on_algorithm());
    core.give_up_unless_job(core.mismatch("ethash or etchash"));
    return std::nullopt;
  }
  if (skip_malformed_job(core, {{"id", !job},
                                {"header", !header},
                                {"seed", !seed},
                                {"target", !target},
                                {"height", !height}}))
    return std::nullopt;
  check_algorithm(core, member(message, "algo"));
  job->work = {.header = *header, .target = *target};
  job->extranonce = core.extranonce();
  job->clean = element(params, 4) == true;
  job = core.with_epoch_of_height(std::move(*job), *height);
  if (job) check_seed(core, *height, *seed);
  return job;
}

// Jobs have no `0x`, but the reference server drops the first two characters of the nonce, the
// header and the mix hash without checking them.
Json submit(const Login& login, const Share& share) {
  const Json proof = proof_of(share);
  return request("mining.submit",
                 {login.joined(), id_of(*share.job), proof[0], proof[1], proof[2]});
}

}  // namespace kawpow
}  // namespace

const StratumForm kawpow_form{kawpow::subscribe, kawpow::read_job, kawpow::submit};

}  // namespace dagmine::pool
