// What a dialect adds to the session's core.
#pragma once

#include <memory>

#include "pool/session_core.h"

namespace dagmine::pool {

class Protocol {
 public:
  virtual ~Protocol() = default;

  /// Sends the first request.
  virtual void log_in() = 0;
  /// Sees every message first, and says whether it has dealt with it.
  virtual bool handle(const Json& message) = 0;
  [[nodiscard]] virtual Json request_for(const Share& share) const = 0;
};

/// The core outlives the protocol.
std::unique_ptr<Protocol> make_ethereum_stratum(SessionCore& core);
std::unique_ptr<Protocol> make_eth_proxy(SessionCore& core);

}  // namespace dagmine::pool
