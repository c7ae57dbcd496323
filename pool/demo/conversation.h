// The pool's side of one connection, in either dialect. It owns no socket and reads no clock.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/algo/work.h"
#include "pool/demo/pacer.h"
#include "pool/demo/server.h"
#include "pool/line_buffer.h"
#include "pool/message.h"

namespace dagmine::pool::demo {

/// A share in good form, whose hash is yet to be computed.
struct Claim {
  std::string request_id;  ///< As JSON text.
  std::shared_ptr<const EpochData> epoch;
  Work work;
  std::uint64_t nonce = 0;
  std::optional<Hash256> mix_hash;

  /// Takes milliseconds. Any thread may call it.
  [[nodiscard]] bool holds() const;
};

/// What the server should do, and add to its counts.
struct Output {
  std::string text;
  std::vector<Claim> claims;
  bool hang_up = false;
  ServerCounts counts;
};

class Conversation {
 public:
  /// Shares of this many of the latest jobs are valid.
  static constexpr std::size_t live_jobs = 8;
  /// Shares past this many that wait to be verified are refused.
  static constexpr std::size_t max_claims = 1024;

  /// The headers and the nonce prefix follow from `seed`, which no two conversations share.
  Conversation(const Algorithm& algorithm, const ServerOptions& options,
               std::shared_ptr<const EpochData> epoch, std::uint64_t seed, Clock::time_point now);

  [[nodiscard]] Output receive(std::string_view bytes, Clock::time_point now);
  [[nodiscard]] Output settle(const Claim& claim, bool holds);
  /// Issues a job if one is due, or if the difficulty has changed.
  [[nodiscard]] Output tick(Clock::time_point now);
  [[nodiscard]] Output set_epoch(std::shared_ptr<const EpochData> epoch, Clock::time_point now);

  /// When `tick` is next needed.
  [[nodiscard]] Clock::time_point deadline() const;

 private:
  struct IssuedJob {
    std::string id;
    std::shared_ptr<const EpochData> epoch;
    double hashes_per_share = 0;
    Work work;
    std::set<std::uint64_t> nonces;
  };

  void handle(const Json& request);
  bool handle_stratum(std::string_view method, const Json& id, const Json& params);
  bool handle_proxy(std::string_view method, const Json& id, const Json& params);
  void log_in(const Json& id, const Json& params);
  void submit_stratum(const Json& id, const Json& params);
  void submit_proxy(const Json& id, const Json& params);
  void take_share(const Json& id, std::string_view job_id, std::uint64_t nonce,
                  std::optional<Hash256> mix_hash);

  void add_job();
  void push_job();
  [[nodiscard]] Json proxy_job() const;
  [[nodiscard]] double hashes_per_share() const;

  void reply(const Json& id, const Json& result);
  void refuse(const Json& id, int code, const char* text);
  void refuse_and_hang_up(const Json& id, int code, const char* text);

  const Algorithm& algorithm_;
  ServerOptions options_;
  std::shared_ptr<const EpochData> epoch_;
  std::uint64_t seed_;
  std::string prefix_;

  Clock::time_point now_;
  Output output_;
  LineBuffer lines_;
  std::optional<Dialect> dialect_;
  std::string login_;

  Pacer pacer_;
  std::deque<IssuedJob> jobs_;  ///< Newest first.
  std::uint64_t jobs_issued_ = 0;
  Clock::time_point job_due_;  ///< Before the login, when that is due.
  std::size_t claims_ = 0;
};

}  // namespace dagmine::pool::demo
