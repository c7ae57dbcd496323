// Classic Ethash stratum, which has no written standard: each job carries its own target.
#include "pool/dialects/stratum.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {
namespace classic_stratum {

Json subscribe(const std::string& /*agent*/) {
  return rpc_request("mining.subscribe", Json::array());
}

std::optional<Job> read_job(SessionCore& core, const Difficulty& /*difficulty*/,
                            const Json& message) {
  const Json& params = member(message, "params");
  auto job = job_named(element(params, 0));
  const auto header = parse_hash(text_of(element(params, 1)));
  const auto seed = parse_hash(text_of(element(params, 2)));
  const auto target = parse_target(text_of(element(params, 3)));
  if (skip_malformed_job(core,
                         {{"id", !job}, {"header", !header}, {"seed", !seed}, {"target", !target}}))
    return std::nullopt;
  job->work = {.header = *header, .target = *target};
  job->extranonce =
      core.extranonce();  // None is needed, but keeping to one that was given does no harm.
  job->clean = element(params, 4) == true;
  return core.with_epoch_of_seed(std::move(*job), *seed);
}

Json submit(const Login& login, const Share& share) {
  const Json proof = proof_of(share);
  return with_worker(login, rpc_request("mining.submit", {login.joined(), id_of(*share.job),
                                                          proof[0], proof[1], proof[2]}));
}

}  // namespace classic_stratum
}  // namespace

const StratumForm classic_stratum_form{classic_stratum::subscribe, classic_stratum::read_job,
                                       classic_stratum::submit};

}  // namespace dagmine::pool
