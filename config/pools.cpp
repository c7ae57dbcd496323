#include "config/pools.h"

#include <stdexcept>

#include "config/config.h"
#include "kernels/algo/coins.h"
#include "pool/text.h"

namespace dagmine::config {

pool::Settings pool_at(std::string_view url) {
  pool::Settings settings{.url = pool::parse_url(url)};
  settings.user = login_part(settings.url.user);
  if (!settings.url.password.empty()) settings.password = login_part(settings.url.password);
  login_part(settings.url.path);
  return settings;
}

std::string login_part(std::string_view text) {
  // Pools ban for a line over 1024 bytes.
  if (text.size() > 256) throw std::invalid_argument("a part of a login has at most 256 bytes");
  if (!pool::is_printable(text)) {
    throw std::invalid_argument("a login must be UTF-8 text with no control characters");
  }
  return std::string(text);
}

void check_agrees_with_url(const std::string& value, const std::string& in_url) {
  if (!in_url.empty() && value != in_url) {
    throw std::invalid_argument("the pool's URL gives a different one; keep only one of them");
  }
}

void resolve_pools(Config& config) {
  if (config.pools.empty()) {
    throw Error(R"(no pool is set: give --url stratum+tcp://HOST:PORT, or "pools" in a config)");
  }
  for (std::size_t i = 0; i < config.pools.size(); ++i) {
    pool::Settings& settings = config.pools[i];
    const std::string name = "pools[" + std::to_string(i) + "] (" + settings.url.text() + ")";
    if (settings.user.empty()) {
      throw Error(name + R"( has no user: give your wallet or account as --user, or as "user")");
    }
    if (settings.algorithm == nullptr) settings.algorithm = config.algorithm;
    if (settings.algorithm == nullptr) {
      throw Error(name + R"( has no algorithm: give --algo or "algorithm", one of )" +
                  algorithm_names() + R"(; or --coin or "coin", one of )" + coin_tickers());
    }
  }
  if (config.algorithm == nullptr) config.algorithm = config.pools.front().algorithm;
}

}  // namespace dagmine::config
