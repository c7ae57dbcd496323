// The command line, laid over a file.
#include <algorithm>

#include "config/config.h"
#include "config/options.h"
#include "config/pools.h"
#include "pool/text.h"

namespace dagmine::config {
namespace {

/// Only the login's public parts carry over from the file: its password is for another host.
void replace_pools(Config& config, const std::vector<std::string>& urls) {
  if (urls.size() > max_pools) throw Error("--url: at most 64 pools are allowed");
  const pool::Settings first = config.pools.empty() ? pool::Settings{} : config.pools.front();
  config.pools.clear();
  for (const std::string& url : urls) {
    const std::string number = std::to_string(config.pools.size() + 1);
    pool::Settings settings = blaming(urls.size() == 1 ? "--url" : "--url number " + number,
                                      [&] { return pool_at(url); });
    if (config.algorithm == nullptr) settings.algorithm = first.algorithm;
    if (settings.user.empty()) {
      settings.user = first.user;
      settings.worker = first.worker;
    }
    config.pools.push_back(std::move(settings));
  }
}

struct LoginFlag {
  std::string_view name;
  std::vector<std::string> Flags::* values;
  std::string pool::Settings::* setting;
  std::string pool::Url::* in_url;  ///< Null if no URL holds it.
};

void apply_login(Config& config, const Flags& flags, const LoginFlag& flag) {
  const std::vector<std::string>& values = flags.*flag.values;
  std::vector<pool::Settings>& pools = config.pools;
  if (values.empty()) return;
  if (values.size() != 1 && values.size() != pools.size()) {
    throw std::invalid_argument("given " + std::to_string(values.size()) + " times for " +
                                std::to_string(pools.size()) +
                                " pools; give it once for all, or once for each");
  }

  // A URL typed beside the flag keeps its own login, as long as the flag has a pool to apply to.
  const auto has_own = [&](const pool::Settings& settings) {
    return !flags.urls.empty() && flag.in_url != nullptr && !(settings.url.*flag.in_url).empty();
  };
  const bool fills_gaps = values.size() == 1 && !std::ranges::all_of(pools, has_own);
  for (std::size_t i = 0; i < pools.size(); ++i) {
    const std::string& text = values[values.size() == 1 ? 0 : i];
    const bool is_password = flag.setting == &pool::Settings::password;
    const std::string value = login_part(is_password ? text : pool::trimmed(text));
    if (!has_own(pools[i])) {
      pools[i].*flag.setting = value;
    } else if (!fills_gaps) {
      check_agrees_with_url(value, pools[i].url.*flag.in_url);
    }
  }
}

}  // namespace

void apply_flags(Config& config, const Flags& flags) {
  const bool sets_algorithm = flags.algorithm || flags.coin;
  if (sets_algorithm) config.algorithm = nullptr;
  for (const Option& option : options()) {
    if (const auto& text = flags.*option.flag_text) {
      blaming(option.flag, [&] { option.set(config, pool::trimmed(*text)); });
    }
  }
  if (!flags.urls.empty()) replace_pools(config, flags.urls);
  if (sets_algorithm) {
    for (pool::Settings& settings : config.pools) settings.algorithm = config.algorithm;
  }

  using pool::Settings, pool::Url;
  for (const LoginFlag& flag :
       {LoginFlag{"--user", &Flags::users, &Settings::user, &Url::user},
        LoginFlag{"--pass", &Flags::passwords, &Settings::password, &Url::password},
        LoginFlag{"--worker", &Flags::workers, &Settings::worker, nullptr}}) {
    blaming(flag.name, [&] { apply_login(config, flags, flag); });
  }
}

}  // namespace dagmine::config
