// What a dialect adds to the session's core.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "pool/session/session_core.h"

namespace dagmine::pool {

class Protocol {
 public:
  virtual ~Protocol() = default;

  /// Sends the first request.
  virtual void log_in() = 0;
  /// Sees every message first, and says whether it has dealt with it.
  virtual bool handle(const Json& message) = 0;
  [[nodiscard]] virtual Json request_for(const Share& share) const = 0;
  /// Null where the dialect has no such report.
  [[nodiscard]] virtual Json report_of(std::uint64_t /*hashrate*/) const { return {}; }
};

/// For a dialect that has a row, but lacks this part.
[[noreturn]] inline void refuse_dialect(Dialect dialect, const std::string& part) {
  throw std::logic_error(std::string(to_string(dialect)) + " has no " + part);
}

/// The core outlives the protocol.
std::unique_ptr<Protocol> make_conflux(SessionCore& core);
std::unique_ptr<Protocol> make_eth_proxy(SessionCore& core);
std::unique_ptr<Protocol> make_ethereum_stratum_2(SessionCore& core);
std::unique_ptr<Protocol> make_grin(SessionCore& core);
std::unique_ptr<Protocol> make_iron_fish(SessionCore& core);
std::unique_ptr<Protocol> make_node(SessionCore& core);
std::unique_ptr<Protocol> make_tari(SessionCore& core);
/// For the dialects of `stratum.h`.
std::unique_ptr<Protocol> make_stratum(SessionCore& core);

/// Deals with a message of an Iron Fish pool in a session of another dialect. Such a pool bans for
/// every wrong guess.
bool notice_iron_fish(SessionCore& core, const Json& message);

}  // namespace dagmine::pool
