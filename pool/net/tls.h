// TLS 1.2 or later over OpenSSL, with no socket: bytes go in and come out.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "pool/settings.h"

struct ssl_ctx_st;
struct ssl_st;

namespace dagmine::pool {

/// What to trust, or what to show. It takes a while to make, and serves any number of connections.
struct TlsContext {
  /// These two throw std::runtime_error with the cause.
  static std::shared_ptr<const TlsContext> for_client(const TlsSettings& settings);
  /// `pem` holds a certificate and its key.
  static std::shared_ptr<const TlsContext> for_server(const std::string& pem);

  std::shared_ptr<ssl_ctx_st> handle;
  bool is_server = false;
  TlsSettings settings;
  bool has_authorities = false;
};

class Tls {
 public:
  /// A client's first bytes are ready at once. `host` is what the certificate must be for.
  Tls(std::shared_ptr<const TlsContext> context, std::string host);

  /// These two take and give what is on the wire.
  void feed(std::string_view bytes);
  [[nodiscard]] std::string take_output();

  /// The handshake is over and the peer is trusted. Until then nothing is read or written.
  [[nodiscard]] bool is_ready() const { return is_ready_; }
  [[nodiscard]] std::string read();
  void write(std::string_view text);

  /// Empty unless the connection is of no more use.
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  void shake_hands();
  [[nodiscard]] std::string objection_to_certificate() const;

  std::shared_ptr<const TlsContext> context_;
  std::string host_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
  bool has_heard_ = false;
  bool is_ready_ = false;
  std::string failure_;
};

/// Whether a stream that starts like this is TLS.
bool looks_like_tls(std::string_view first_bytes);

}  // namespace dagmine::pool
