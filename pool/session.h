// The protocol of one connection. It owns no socket and reads no clock: bytes, shares and the time
// go in, and what should happen next comes out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "pool/job.h"
#include "pool/line_buffer.h"
#include "pool/settings.h"
#include "pool/timing.h"

namespace dagmine::pool {

/// Past this many that wait for an answer, a share is not sent.
inline constexpr std::size_t max_pending_shares = 1024;

struct Send {
  std::string line;
};

struct LoggedIn {};

struct Warning {
  std::string text;
};

/// The connection should be closed. Every share in flight has had its verdict before this.
struct Ended {
  std::string reason;
  std::optional<std::uint16_t> next_port;  ///< Where on the same host the pool wants us.
};

using Action = std::variant<Send, LoggedIn, JobPtr, Verdict, Warning, Ended>;
using Actions = std::vector<Action>;

struct SessionSetup {
  Settings pool;
  Dialect dialect = Dialect::ethereum_stratum;
  std::string agent;
  std::uint64_t connection = 0;
  bool is_probe = false;  ///< Another dialect is left to try, so silence ends this one sooner.
  Timing timing;
};

class Protocol;
class SessionCore;

class Session {
 public:
  explicit Session(SessionSetup setup);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  [[nodiscard]] Actions start(Clock::time_point now);
  /// Of several jobs in these bytes, only the last comes out.
  [[nodiscard]] Actions receive(std::string_view bytes, Clock::time_point now);
  [[nodiscard]] Actions submit(Share share, Clock::time_point now);
  /// To be called when `deadline` has come. Calling it earlier does no harm.
  [[nodiscard]] Actions tick(Clock::time_point now);
  /// The connection is gone. If the session has ended already, nothing comes out.
  [[nodiscard]] Actions close(const std::string& reason, Clock::time_point now);

  [[nodiscard]] Clock::time_point deadline() const;
  [[nodiscard]] std::size_t pending_shares() const;

 private:
  void read(const Line& line);

  LineBuffer lines_;
  std::unique_ptr<SessionCore> core_;
  std::unique_ptr<Protocol> protocol_;
};

/// For a share whose job's connection is gone.
Verdict verdict_on_orphan(Share share);

}  // namespace dagmine::pool
