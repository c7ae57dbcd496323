// EthereumStratum/1.0.0, from NiceHash: the pool fixes the start of each nonce.
#include "pool/dialects/stratum.h"

namespace dagmine::pool {
namespace {
namespace ethereum_stratum {

Json subscribe(const std::string& agent) {
  return request("mining.subscribe", Json::array({agent, "EthereumStratum/1.0.0"}));
}

std::optional<Job> read_job(SessionCore& core, const Difficulty& difficulty, const Json& message) {
  const Json& params = member(message, "params");
  auto job = job_named(element(params, 0));
  const auto seed = parse_hash(text_of(element(params, 1)));
  const auto header = parse_hash(text_of(element(params, 2)));
  if (skip_malformed_job(core, {{"id", !job}, {"seed", !seed}, {"header", !header}}))
    return std::nullopt;
  check_algorithm(core, member(message, "algo"));
  job->work = {.header = *header, .target = difficulty.target};
  job->height = number_of(member(message, "height"));
  job->extranonce = core.extranonce();
  job->clean = element(params, 3) == true;
  return core.with_epoch_of_seed(std::move(*job), *seed);
}

Json submit(const Login& login, const Share& share) {
  return request("mining.submit", {login.joined(), id_of(*share.job), nonce_suffix_of(share)});
}

}  // namespace ethereum_stratum
}  // namespace

const StratumForm ethereum_stratum_form{ethereum_stratum::subscribe, ethereum_stratum::read_job,
                                        ethereum_stratum::submit};

}  // namespace dagmine::pool
