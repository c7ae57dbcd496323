// Where the worker's name goes. A login is opaque, except that a wallet is known to hold no dot.
#pragma once

#include <string>
#include <string_view>

#include "pool/message.h"
#include "pool/settings.h"
#include "pool/text.h"

namespace dagmine::pool {

struct Login {
  std::string account;
  std::string worker;  ///< May be empty.

  /// "account.worker".
  [[nodiscard]] std::string joined() const {
    return worker.empty() || account.ends_with("." + worker) ? account : account + "." + worker;
  }

  /// The request, with the worker as a member of its own if there is one.
  [[nodiscard]] Json with_worker(Json request) const {
    if (!worker.empty()) request["worker"] = worker;
    return request;
  }
};

/// A wallet is `start` and then `digits` hex digits. A worker given on its own wins over one after
/// a wallet.
inline Login login_of(const Settings& pool, std::string_view start = "0x",
                      std::size_t digits = 40) {
  const std::size_t wallet_size = start.size() + digits;
  const std::string user = pool.user + pool.url.path;
  const bool has_worker = pool.url.path.empty() && user.size() > wallet_size + 1 &&
                          user.starts_with(start) && user[wallet_size] == '.' &&
                          is_hex(std::string_view(user).substr(start.size(), digits));
  if (!has_worker) return {.account = user, .worker = pool.worker};
  return {.account = user.substr(0, wallet_size),
          .worker = pool.worker.empty() ? user.substr(wallet_size + 1) : pool.worker};
}

}  // namespace dagmine::pool
