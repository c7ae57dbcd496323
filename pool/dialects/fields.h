// The parts of a message that several dialects write the same way.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "pool/login.h"
#include "pool/session/session_core.h"

namespace dagmine::pool {

Json request(const char* method, const Json& params);
/// With the `jsonrpc` member.
Json rpc_request(const char* method, const Json& params);
/// The request, with the worker as a member of its own if there is one.
Json with_worker(const Login& login, Json request);

/// The login of Grin's and Tari's dialects.
Json login_request(const SessionCore& core);
/// The reply with a result of `true` if it is one of those dialects' ways to say yes.
Json with_plain_result(Json reply);

/// With no `0x` and no leading zeros.
std::string short_hex(std::uint64_t number);
/// The whole nonce, the header and the mix hash, each with `0x`.
Json proof_of(const Share& share);
/// The numbers of its cycle's edges.
Json edges_of(const Share& share);
/// The nonce without its extranonce, for a pool that puts that in front itself.
std::string nonce_suffix_of(const Share& share);
Json eth_hashrate_request(const SessionCore& core, std::uint64_t hashrate);

struct Field {
  std::string_view name;
  bool is_malformed;
};
/// Warns that the job is skipped if any of its fields is malformed, and names the first such.
bool skip_malformed_job(SessionCore& core, std::initializer_list<Field> fields);

/// A job with nothing but this id, or nothing if the id is unfit to keep and log.
std::optional<Job> job_named(const Json& id);
/// The id as the pool wrote it.
Json id_of(const Job& job);

/// Whether it is a string of 1 to 15 hex digits.
bool is_extranonce(const Json& value);
/// Whether it is that, empty or absent, as a job's `xn` may be.
bool is_prefix_or_none(const Json& value);
/// Gives the core the extranonce, or ends the session if it is of no use.
void read_extranonce(SessionCore& core, const Json& value);
/// Warns if the pool names an algorithm, and it is not the configured one.
void check_algorithm(SessionCore& core, const Json& name);

/// Whether a result is that of eth_getWork: three hex strings, and perhaps more.
bool is_eth_work(const Json& result);
std::optional<Job> read_eth_work(SessionCore& core, const Json& result);

}  // namespace dagmine::pool
