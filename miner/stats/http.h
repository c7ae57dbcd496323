// A small read-only HTTP server.
#pragma once

#include <boost/asio/any_io_executor.hpp>
#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "pool/url.h"

namespace dagmine {

struct HttpReply {
  std::string content_type;
  std::string body;
};

/// What a GET of each path gives.
using HttpRoutes = std::map<std::string, std::function<HttpReply()>, std::less<>>;

struct HttpLimits {
  std::uint32_t header_bytes = 8192;
  std::size_t connections = 256;           ///< One more closes the one that has been idle longest.
  std::chrono::milliseconds idle{10'000};  ///< To send a whole request, or to take a reply.
};

/// It runs on the executor, which must be stopped before it is destroyed.
class HttpServer {
 public:
  /// Listens before it returns. Throws std::runtime_error if it cannot.
  HttpServer(const boost::asio::any_io_executor& executor, const pool::HostPort& address,
             HttpRoutes routes, const HttpLimits& limits = {});
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  /// With the port that it was given, if it asked for port 0.
  [[nodiscard]] pool::HostPort address() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace dagmine
