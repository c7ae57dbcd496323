#include "miner/stats/http.h"

#include <algorithm>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <optional>
#include <vector>

namespace dagmine {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using Request = http::request<http::empty_body>;
using Response = http::response<http::string_body>;

struct Site {
  HttpRoutes routes;
  HttpLimits limits;
  bool on_loopback = true;
};

/// A page on another site can point its own name at 127.0.0.1 and then read the replies. It cannot
/// make a browser send an address or "localhost" as the host.
bool is_own_host(std::string_view host, bool on_loopback) {
  if (host.empty()) return true;  // HTTP/1.0, which no browser speaks.
  const std::size_t colon = host.rfind(':');
  if (colon != std::string_view::npos && !host.ends_with(']')) host = host.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (boost::beast::iequals(host, "localhost")) return true;
  error_code error;
  const auto address = asio::ip::make_address(host, error);
  return !error && (!on_loopback || address.is_loopback());
}

Response make_response(http::status status, HttpReply reply) {
  Response response(status, 11, std::move(reply.body));
  response.set(http::field::content_type, reply.content_type);
  response.set(http::field::cache_control, "no-store");
  response.set("X-Content-Type-Options", "nosniff");
  if (status == http::status::method_not_allowed) response.set(http::field::allow, "GET, HEAD");
  response.prepare_payload();
  return response;
}

Response refuse(http::status status, const std::string& reason) {
  return make_response(status, {"text/plain; charset=utf-8", reason + "\n"});
}

Response answer(const Site& site, const Request& request) {
  const std::string host(request[http::field::host]);
  if (!is_own_host(host, site.on_loopback)) {
    return refuse(http::status::forbidden, "foreign Host; use the daemon's address or localhost");
  }
  const std::string origin(request[http::field::origin]);
  if (!origin.empty() && origin != "http://" + host) {
    return refuse(http::status::forbidden, "foreign Origin");
  }
  const std::string_view target = request.target();
  const auto route = site.routes.find(target.substr(0, target.find('?')));
  if (route == site.routes.end()) {
    std::string paths;
    for (const auto& [path, reply] : site.routes) paths += " " + path;
    return refuse(http::status::not_found, "no such page; try" + paths);
  }
  if (request.method() != http::verb::get && request.method() != http::verb::head) {
    return refuse(http::status::method_not_allowed, "only GET and HEAD are allowed");
  }
  return make_response(http::status::ok, route->second());
}

/// Nothing if there is nobody left to tell.
std::optional<Response> explain(const error_code& error) {
  if (error == http::error::header_limit || error == http::error::buffer_overflow) {
    return refuse(http::status::request_header_fields_too_large, "the header is too large");
  }
  if (error == http::error::body_limit || error == http::error::unexpected_body) {
    return refuse(http::status::payload_too_large, "a request may have no body");
  }
  const bool malformed = error.category() == make_error_code(http::error::bad_method).category();
  if (!malformed || error == http::error::end_of_stream) return std::nullopt;
  return refuse(http::status::bad_request, "this is not an HTTP request");
}

/// It lives as long as a read or a write of its own is under way.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, const Site& site)
      : site_(site),
        socket_(std::move(socket)),
        timer_(socket_.get_executor()),
        buffer_(2 * site.limits.header_bytes) {}

  void read() {
    parser_.emplace();
    parser_->header_limit(site_.limits.header_bytes);
    parser_->body_limit(0);
    restart_timer();
    http::async_read(socket_, buffer_, *parser_,
                     [self = shared_from_this()](const error_code& error, std::size_t) {
                       self->respond(error);
                     });
  }

  void close() {
    error_code ignored;
    std::ignore = socket_.close(ignored);
  }

  [[nodiscard]] bool is_open() const { return socket_.is_open(); }
  [[nodiscard]] auto deadline() const { return timer_.expiry(); }

 private:
  void respond(const error_code& error) {
    const Request& request = parser_->get();
    std::optional<Response> response = error ? explain(error) : answer(site_, request);
    if (!response) return;
    response_ = std::move(*response);
    response_.keep_alive(!error && request.keep_alive());
    if (request.method() == http::verb::head) response_.body().clear();
    restart_timer();
    http::async_write(socket_, response_,
                      [self = shared_from_this()](const error_code& failure, std::size_t) {
                        if (!failure && self->response_.keep_alive()) self->read();
                      });
  }

  void restart_timer() {
    timer_.expires_after(site_.limits.idle);
    timer_.async_wait([weak = weak_from_this()](const error_code& cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->close();
    });
  }

  const Site& site_;
  tcp::socket socket_;
  asio::steady_timer timer_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::empty_body>> parser_;
  Response response_;
};

}  // namespace

class HttpServer::Listener {
 public:
  Listener(const asio::any_io_executor& executor, const tcp::endpoint& endpoint, Site site)
      : site_(std::move(site)), acceptor_(executor, endpoint), pause_(executor) {
    accept();
  }

  [[nodiscard]] tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

 private:
  void accept() {
    acceptor_.async_accept([this](const error_code& error, tcp::socket socket) {
      if (error == asio::error::operation_aborted) return;
      if (error) {
        accept_later();
      } else {
        admit(std::move(socket));
        accept();
      }
    });
  }

  /// Out of descriptors, trying again at once would spin.
  void accept_later() {
    pause_.expires_after(std::chrono::milliseconds(100));
    pause_.async_wait([this](const error_code& cancelled) {
      if (!cancelled) accept();
    });
  }

  /// Clients that only hold connections open must not lock out one that has a request.
  void admit(tcp::socket socket) {
    std::erase_if(connections_, [](const auto& weak) {
      const auto connection = weak.lock();
      return !connection || !connection->is_open();
    });
    if (connections_.size() >= site_.limits.connections) {
      const auto deadline = [](const auto& weak) { return weak.lock()->deadline(); };
      std::ranges::min_element(connections_, {}, deadline)->lock()->close();
    }
    const auto connection = std::make_shared<Connection>(std::move(socket), site_);
    connections_.push_back(connection);
    connection->read();
  }

  Site site_;
  tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  std::vector<std::weak_ptr<Connection>> connections_;
};

HttpServer::HttpServer(const asio::any_io_executor& executor, const pool::HostPort& address,
                       HttpRoutes routes, const HttpLimits& limits) {
  try {
    const tcp::endpoint endpoint(asio::ip::make_address(address.host), address.port);
    listener_ = std::make_unique<Listener>(
        executor, endpoint, Site{std::move(routes), limits, endpoint.address().is_loopback()});
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error("cannot serve HTTP on " + address.text() + ": " +
                             error.code().message() +
                             "; give --api-bind another address, or \"off\"");
  }
}

HttpServer::~HttpServer() = default;

pool::HostPort HttpServer::address() const {
  const tcp::endpoint endpoint = listener_->endpoint();
  return {endpoint.address().to_string(), endpoint.port()};
}

}  // namespace dagmine
