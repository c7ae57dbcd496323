#include "pool/login.h"

#include <algorithm>
#include <cctype>
#include <string_view>

#include "base/text.h"

namespace dagmine::pool {
namespace {

/// No coin's address is shorter.
constexpr std::size_t shortest_address = 25;
constexpr std::size_t shortest_zano_address = 97;

bool is_alphanumeric(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

/// Pools also take a second wallet or an e-mail address there.
bool is_worker_name(std::string_view text) {
  std::size_t run = 0;
  for (const char letter : text) {
    run = is_alphanumeric(letter) ? run + 1 : 0;
    if (run == shortest_address) return false;
  }
  return !text.empty() && text.find_first_of("@:=%,") == std::string_view::npos;
}

}  // namespace

std::size_t chain_prefix_size(std::string_view user) {
  constexpr std::ptrdiff_t shortest_rest = 42;
  for (const std::string_view prefix :
       {"cfx:", "cfx:type.user:", "CFX:TYPE.USER:", "cfxtest:", "karlsen:", "karlsentest:"}) {
    if (!user.starts_with(prefix)) continue;
    const std::string_view rest = user.substr(prefix.size());
    const bool is_long =
        std::ranges::find_if_not(rest, is_alphanumeric) - rest.begin() >= shortest_rest;
    if (is_long && !rest.starts_with("0x")) return prefix.size();
  }
  return 0;
}

std::string Login::joined() const {
  return worker.empty() || account.ends_with("." + worker) ? account : account + "." + worker;
}

Login login_of(const Settings& pool) {
  const bool is_iron_fish = sole_dialect_of(*pool.algorithm) == Dialect::iron_fish;
  const std::string_view start = is_iron_fish ? "" : "0x";
  const std::size_t digits = is_iron_fish ? 64 : 40;
  const std::size_t wallet_size = start.size() + digits;
  const std::string user = pool.user + pool.url.path;
  // Zano's node takes only an address, perhaps with a difficulty, as the account.
  const std::size_t first_dot = user.find('.');
  if (sole_dialect_of(*pool.algorithm) == Dialect::zano && first_dot != std::string::npos &&
      first_dot >= shortest_zano_address && is_worker_name(user.substr(first_dot + 1)) &&
      user.find('/') == std::string::npos) {
    return {user.substr(0, first_dot),
            pool.worker.empty() ? user.substr(first_dot + 1) : pool.worker};
  }
  if (!pool.url.path.empty() || user.size() <= wallet_size + 1 || !user.starts_with(start) ||
      user[wallet_size] != '.' || !is_hex(std::string_view(user).substr(start.size(), digits))) {
    return {.account = user, .worker = pool.worker};
  }

  // An e-mail address, a difficulty or a referral code may follow the name, and stays there.
  const std::size_t end = std::min(user.find_first_of("/+#"), user.size());
  const auto split_at = [&](std::size_t dot) {
    return Login{user.substr(0, dot),
                 pool.worker.empty() ? user.substr(dot + 1) : pool.worker + user.substr(end)};
  };
  const std::string rest = user.substr(wallet_size + 1, end - wallet_size - 1);
  if (is_worker_name(rest)) return split_at(wallet_size);
  // Iron Fish's field for the address takes nothing else.
  if (is_iron_fish)
    return {user.substr(0, wallet_size), Login{user.substr(wallet_size + 1), pool.worker}.joined()};
  const auto dot = std::ranges::find_if_not(rest, is_alphanumeric);
  if (dot != rest.end() && *dot == '.' && is_worker_name({dot + 1, rest.end()})) {
    return split_at(wallet_size + 1 + (dot - rest.begin()));  // After a second wallet.
  }
  return {.account = user, .worker = pool.worker};
}

}  // namespace dagmine::pool
