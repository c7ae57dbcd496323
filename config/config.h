// The settings, from a file and from flags:
//
//   Config config = file ? read_file(*file) : Config{};
//   apply_flags(config, flags);
//   resolve_pools(config);  // Only for a command that mines on the user's pools.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/algo/algorithm.h"
#include "kernels/device_info.h"
#include "kernels/engine_options.h"
#include "pool/settings.h"

namespace dagmine::config {

/// A wrong config or flag. The message names the key, line or flag, and is printable.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class LogLevel { debug, info, warning, error };

struct Devices {
  std::optional<Backend> backend;  ///< Empty is "auto".
  /// Each is an index ("0"), an id ("cuda:0") or a PCI address as `DeviceInfo` writes it
  /// ("0000:01:00.0"). Empty takes every device.
  std::vector<std::string> select;
  EngineOptions engine;

  bool operator==(const Devices&) const = default;
};

struct Api {
  /// Empty is "off". The host is an IP address, and port 0 takes a free one.
  std::optional<pool::HostPort> bind = pool::HostPort{.host = "127.0.0.1", .port = 4068};

  bool operator==(const Api&) const = default;
};

struct Config {
  const Algorithm* algorithm = nullptr;  ///< For pools that name none of their own.
  std::vector<pool::Settings> pools;     ///< In order of preference.
  Devices devices;
  Api api;
  /// Empty leaves it to the environment. In a file, it is relative to that file.
  std::filesystem::path cache_dir;
  LogLevel log_level = LogLevel::info;
  bool trace_protocol = false;

  bool operator==(const Config&) const = default;
};

/// The command line's text, as typed. Messages use the flag names given here.
struct Flags {
  std::optional<std::string> algorithm;  ///< --algo
  std::optional<std::string> coin;       ///< --coin
  std::vector<std::string> urls;         ///< --url; these replace the file's pools.
  /// Each of these three is given once for all pools, or once for each.
  std::vector<std::string> users;      ///< --user
  std::vector<std::string> passwords;  ///< --pass
  std::vector<std::string> workers;    ///< --worker
  /// These two are given once for all pools with TLS, or once for each of those.
  std::vector<std::string> tls_fingerprints;    ///< --tls-fingerprint
  std::vector<std::string> tls_ca_files;        ///< --tls-ca-file
  std::optional<std::string> proxy;             ///< --proxy, for every pool
  std::optional<std::string> backend;           ///< --backend
  std::optional<std::string> devices;           ///< --devices, a comma list
  std::optional<std::string> layout;            ///< --layout
  std::optional<std::string> chunk;             ///< --chunk
  std::optional<std::string> group_size;        ///< --group-size
  std::optional<std::string> hashes_in_flight;  ///< --hashes-in-flight
  std::optional<std::string> batch_size;        ///< --batch-size
  std::optional<std::string> cpu_threads;       ///< --cpu-threads
  std::optional<std::string> api_bind;          ///< --api-bind
  std::optional<std::string> cache_dir;         ///< --cache-dir
  std::optional<std::string> log_level;         ///< --log-level
  std::optional<std::string> trace_protocol;    ///< --trace-protocol, as "true"
};

/// These four throw `Error`. The first three check each value, and let any be missing.
Config read_file(const std::filesystem::path& path);
/// `bytes` is a file's content, in UTF-8 or UTF-16.
Config parse(std::string_view bytes);
void apply_flags(Config& config, const Flags& flags);
/// Checks that there is a pool, and that each has an algorithm and, unless it is a node, a user.
/// Afterwards every `algorithm`, of the config and of its pools, is set.
void resolve_pools(Config& config);

/// Indented JSON in the form of a config file, with passwords masked and no final newline.
std::string to_masked_json(const Config& config);

}  // namespace dagmine::config
