// Pool addresses as people paste them: [scheme://][login[:password]@]host:port[/path].
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "pool/dialect.h"

namespace dagmine::pool {

struct HostPort {
  std::string host;  ///< A name, or an IP address with no brackets.
  std::uint16_t port = 0;

  /// "pool.example:4444" or "[::1]:4444".
  [[nodiscard]] std::string text() const;

  bool operator==(const HostPort&) const = default;
};

struct Url {
  std::string scheme = "stratum+tcp";  ///< In lower case.
  std::optional<Dialect> dialect;      ///< Set if the scheme forces one.
  bool is_tls = false;
  bool is_http = false;
  HostPort server;
  /// These three are empty if absent. All but an HTTP path are decoded.
  std::string user;
  std::string password;
  std::string path;  ///< From its `/` on. On stratum it is appended to the login.

  /// "stratum+tcp://pool.example:4444": no login and no path, so it is safe to log and publish.
  [[nodiscard]] std::string text() const;

  bool operator==(const Url&) const = default;
};

/// A SOCKS5 server.
struct Proxy {
  HostPort server;
  std::string user;  ///< Empty if it needs no login.
  std::string password;

  bool operator==(const Proxy&) const = default;
};

/// These throw std::invalid_argument with the cause and what to try. It never quotes a password.
Url parse_url(std::string_view text);
/// "[socks5://][user:password@]host:port".
Proxy parse_proxy(std::string_view text);
/// A name, or an IP address; IPv6 goes in brackets.
std::string parse_host(std::string_view text);
/// Port 0, which asks the system for a free one, is of use only to a listener.
HostPort parse_host_port(std::string_view text, std::uint16_t lowest_port = 1);

}  // namespace dagmine::pool
