// The keys of a config file.
#include <algorithm>
#include <cmath>
#include <map>

#include "config/config.h"
#include "config/document.h"
#include "config/key_advice.h"
#include "config/options.h"
#include "config/paths.h"
#include "config/pools.h"
#include "config/references.h"
#include "pool/text.h"

namespace dagmine::config {
namespace {

using Json = nlohmann::json;
using Names = std::vector<std::string>;

[[noreturn]] void refuse_type(const Json& value, const std::string& wanted) {
  const std::string type = value.type_name();
  const char* article = value.is_null() ? "" : value.is_structured() ? "an " : "a ";
  throw std::invalid_argument("must be " + wanted + ", not " + article + type);
}

/// An object's members by their normal names. `prefix` is such as "" or "devices.".
std::map<std::string, const Json*> members_of(const Json& object, const std::string& prefix,
                                              const Names& known) {
  if (!object.is_object()) {
    blaming(prefix.empty() ? "the config" : prefix.substr(0, prefix.size() - 1),
            [&] { refuse_type(object, "an object in { }"); });
  }
  std::map<std::string, const Json*> members;
  for (const auto& [key, value] : object.items()) {
    const std::string name = normal_name(key);
    if (std::ranges::count(known, name) == 0) {
      throw Error(prefix + pool::printable(key, 40) + ": unknown key; " +
                  advice_on_key(name, known));
    }
    members[name] = &value;
  }
  return members;
}

std::string text_of(const Json& value) {
  if (!value.is_string()) refuse_type(value, "a string in quotes");
  return std::string(pool::trimmed(value.get_ref<const std::string&>()));
}

std::string number_text_of(const Json& value) {
  if (value.is_string()) return text_of(value);
  if (!value.is_number()) refuse_type(value, "a number");
  // Some generators write 128 as 128.0.
  const auto number = value.get<double>();
  const bool is_whole = std::trunc(number) == number && std::abs(number) < 0x1p53;
  return is_whole ? std::to_string(static_cast<std::int64_t>(number)) : value.dump();
}

std::string list_text_of(const Json& value) {
  const auto entry = [](const Json& each) {
    if (!each.is_string() && !each.is_number()) refuse_type(each, "a list of strings or numbers");
    return number_text_of(each);
  };
  if (!value.is_array()) return entry(value);
  std::string text;
  for (const Json& each : value) text += entry(each) + ",";
  return text;
}

bool boolean_of(const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  const std::string text = value.is_string() ? normal_name(text_of(value)) : "";
  if (text != "true" && text != "false") refuse_type(value, "true or false");
  return text == "true";
}

void read_pool_member(pool::Settings& settings, const std::string& key, const Json& value) {
  if (key == "user") {
    settings.user = login_part(text_of(value));
    check_agrees_with_url(settings.user, settings.url.user);
  } else if (key == "password") {
    settings.password = login_part(text_of(value));
    check_agrees_with_url(settings.password, settings.url.password);
  } else if (key == "worker") {
    settings.worker = login_part(text_of(value));
  } else if (key == "algorithm") {
    settings.algorithm = parse_algorithm(text_of(value));
  } else if (key == "coin") {
    settings.algorithm = parse_coin(text_of(value), settings.algorithm);
  } else if (key == "extranonce_subscribe") {
    settings.extranonce_subscribe = boolean_of(value);
  } else if (key == "report_hashrate") {
    settings.report_hashrate = boolean_of(value);
  } else if (key == "proxy") {
    settings.proxy = pool::parse_proxy(text_of(value));
  } else if (key == "redirect_hosts") {
    if (!value.is_array()) refuse_type(value, R"(a list such as ["eu.pool.example"])");
    for (const Json& host : value) {
      settings.redirect_hosts.push_back(pool::parse_host(text_of(host)));
    }
  }
}

void read_tls(pool::Settings& settings, const Json& object, const std::string& prefix) {
  for (const auto& member : members_of(object, prefix, {"fingerprint", "ca_file"})) {
    blaming(prefix + member.first, [&] {
      // Whoever wrote this expects to be protected.
      if (!settings.url.is_tls) {
        throw std::invalid_argument("the pool's URL has no TLS; use stratum+ssl:// or https://");
      }
      const std::string text = text_of(*member.second);
      if (member.first == "ca_file") settings.tls.ca_file = parse_path(text);
      if (member.first == "fingerprint") settings.tls.fingerprint = parse_fingerprint(text);
    });
  }
}

pool::Settings read_pool(const Json& object, const std::string& prefix) {
  const auto members =
      members_of(object, prefix,
                 {"url", "user", "worker", "password", "algorithm", "coin", "extranonce_subscribe",
                  "report_hashrate", "proxy", "redirect_hosts", "tls"});
  if (!members.contains("url")) throw Error(prefix + "url: missing; every pool needs one");
  pool::Settings settings =
      blaming(prefix + "url", [&] { return pool_at(text_of(*members.at("url"))); });
  for (const auto& member : members) {
    blaming(prefix + member.first,
            [&] { read_pool_member(settings, member.first, *member.second); });
  }
  if (members.contains("tls")) read_tls(settings, *members.at("tls"), prefix + "tls.");
  return settings;
}

void read_pools(Config& config, const Json& list) {
  if (!list.is_array()) refuse_type(list, R"(a list such as [{"url": ..., "user": ...}])");
  if (list.size() > max_pools) throw std::invalid_argument("at most 64 pools are allowed");
  for (const Json& each : list) {
    config.pools.push_back(read_pool(each, "pools[" + std::to_string(config.pools.size()) + "]."));
  }
}

void read_option(Config& config, const Option& option, const Json& value) {
  switch (option.kind) {
    case Kind::text:
      return option.set(config, text_of(value));
    case Kind::number:
      return option.set(config, number_text_of(value));
    case Kind::boolean:
      return option.set(config, boolean_of(value) ? "true" : "false");
    case Kind::list:
      if (value != Json::array()) option.set(config, list_text_of(value));
  }
}

Names keys_under(const std::string& prefix) {
  Names names;
  if (prefix.empty()) names.emplace_back("pools");
  for (const Option& option : options()) {
    if (!option.key.starts_with(prefix)) continue;
    const std::string_view rest = option.key.substr(prefix.size());
    const std::string name(rest.substr(0, rest.find('.')));
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names;
}

void read_section(Config& config, const Json& object, const std::string& prefix) {
  for (const auto& member : members_of(object, prefix, keys_under(prefix))) {
    const std::string key = prefix + member.first;
    const Json& value = *member.second;
    const auto option = std::ranges::find(options(), key, &Option::key);
    if (option != options().end()) {
      blaming(key, [&] { read_option(config, *option, value); });
    } else if (key == "pools") {
      blaming(key, [&] { read_pools(config, value); });
    } else {
      read_section(config, value, key + ".");
    }
  }
}

}  // namespace

Config parse(std::string_view bytes, const Surroundings& surroundings) {
  Json document = parse_document(bytes);
  if (document.is_object()) document.erase("$schema");  // It is for editors.
  expand_references(document, surroundings);
  Config config;
  read_section(config, document, "");
  return config;
}

Config parse(std::string_view bytes) {
  return parse(bytes, this_machine());
}

Config read_file(const std::filesystem::path& path) {
  const std::string name = pool::printable(path.string());
  // One byte past the limit, so that an endless file is refused as too large.
  const std::string bytes = blaming(name, [&] { return read_start(path, max_file_bytes + 1); });
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  try {
    Config config = parse(bytes, this_machine(folder));
    anchor_paths(config, folder);
    return config;
  } catch (const Error& error) {
    throw Error(name + ": " + error.what());
  }
}

}  // namespace dagmine::config
