// Karlsen stratum, as its bridge speaks it. A job is the start of the header: a hash and a time.
#include <bit>

#include "pool/dialects/stratum.h"
#include "pool/difficulty.h"

namespace dagmine::pool {
namespace {
namespace karlsen {

/// The hash's four little-endian numbers, and the time.
using HeaderStart = std::array<std::uint64_t, 5>;
/// Zeros, and the place of the nonce.
constexpr std::size_t header_end_digits = 80;

Json subscribe(const std::string& agent) {
  return request("mining.subscribe", Json::array({agent, "EthereumStratum/1.0.0"}));
}

std::optional<Difficulty> read_difficulty(const Json& value) {
  const auto target =
      target_of_difficulty(difficulty_in(value).value_or(0), karlsen_difficulty_unit);
  return target ? std::optional(Difficulty{*target}) : std::nullopt;
}

/// As numbers, or as the hex digits that the bridge sends to some miners.
std::optional<HeaderStart> read_header_start(const Json& params) {
  std::array<std::uint8_t, sizeof(HeaderStart)> bytes{};
  const Json& hash = element(params, 1);
  if (parse_hex(text_of(hash), bytes)) return std::bit_cast<HeaderStart>(bytes);
  HeaderStart start{};
  for (std::size_t i = 0; i < start.size(); ++i) {
    const auto number = number_of(i < 4 ? element(hash, i) : element(params, 2));
    if (!number || hash.size() != 4) return std::nullopt;
    start[i] = *number;
  }
  return start;
}

std::optional<Job> read_job(SessionCore& core, const Difficulty& difficulty, const Json& message) {
  const Json& params = member(message, "params");
  auto job = job_named(element(params, 0));
  const auto start = read_header_start(params);
  if (skip_malformed_job(core, {{"id", !job}, {"hash or time", !start}})) return std::nullopt;
  const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof(HeaderStart)>>(*start);
  const Algorithm& algorithm = core.algorithm();
  job->work = algorithm.family->read_work(
      algorithm, to_hex(bytes) + std::string(header_end_digits, '0'), std::nullopt);
  job->work.target = difficulty.target;
  job->extranonce = core.extranonce();
  return job;
}

// The bridge puts its prefix before a nonce that is short enough, so all 16 digits are sent.
Json submit(const Login& login, const Share& share) {
  return request("mining.submit",
                 {login.joined(), id_of(*share.job), nonce_to_hex(share.solution.nonce)});
}

}  // namespace karlsen
}  // namespace

const StratumForm karlsen_form{karlsen::subscribe, karlsen::read_job, karlsen::submit,
                               karlsen::read_difficulty};

}  // namespace dagmine::pool
