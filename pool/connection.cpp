#include "pool/connection.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

namespace dagmine::pool {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using Tcp = Connection::Tcp;

/// A look-up that can be walked away from. Asio's own cannot: a dead name server would hold up
/// both the next pool and the exit.
class Lookup {
 public:
  struct Result {
    error_code error = asio::error::timed_out;
    std::vector<Tcp::endpoint> addresses;
  };

  /// `on_done` is called on another thread, and never once this object is gone.
  Lookup(const HostPort& server, std::function<void()> on_done) {
    shared_->on_done = std::move(on_done);
    std::thread([shared = shared_, server] {
      Result result = resolve(server);
      const std::lock_guard lock(shared->mutex);
      shared->result = std::move(result);
      if (shared->on_done) shared->on_done();
    }).detach();
  }
  Lookup(const Lookup&) = delete;
  Lookup& operator=(const Lookup&) = delete;
  ~Lookup() {
    const std::lock_guard lock(shared_->mutex);
    shared_->on_done = nullptr;
  }

  [[nodiscard]] Result result() const {
    const std::lock_guard lock(shared_->mutex);
    return shared_->result;
  }

 private:
  struct Shared {
    std::mutex mutex;
    std::function<void()> on_done;
    Result result;
  };

  static Result resolve(const HostPort& server) {
    Result result;
    asio::io_context context;
    const auto found = Tcp::resolver(context).resolve(server.host, std::to_string(server.port),
                                                      Tcp::resolver::numeric_service, result.error);
    result.addresses.assign(found.begin(), found.end());
    return result;
  }

  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

/// For the socket calls whose failure changes nothing.
void ignore(const error_code& /*error*/) {}

}  // namespace

Connection::Connection(Tcp::socket socket)
    : socket_(std::move(socket)), timer_(socket_.get_executor()) {
  if (socket_.is_open()) set_options();
}

asio::awaitable<std::vector<Tcp::endpoint>> Connection::resolve(HostPort server,
                                                                Clock::duration patience) {
  error_code error;
  const auto address = asio::ip::make_address(server.host, error);
  if (!error) co_return std::vector(1, Tcp::endpoint(address, server.port));

  const Lookup lookup(server, [self = shared_from_this()] {
    asio::post(self->timer_.get_executor(), [self] {
      if (!self->socket_.is_open()) self->timer_.cancel();
    });
  });
  timer_.expires_after(patience);
  co_await timer_.async_wait(asio::redirect_error(asio::use_awaitable, error));
  Lookup::Result result = lookup.result();
  if (result.error) close("cannot look up " + server.host + ": " + result.error.message());
  co_return std::move(result.addresses);
}

asio::awaitable<void> Connection::open(HostPort server, Clock::duration patience) {
  const std::vector<Tcp::endpoint> addresses = co_await resolve(server, patience);
  error_code error;
  for (const Tcp::endpoint& address : addresses) {
    if (!failure_.empty()) co_return;
    ignore(socket_.close(error));
    timer_.expires_after(patience);
    timer_.async_wait([self = shared_from_this()](error_code cancelled) {
      // A timer that had just run out cannot be cancelled, but its expiry has moved on.
      if (!cancelled && self->timer_.expiry() <= Clock::now()) {
        ignore(self->socket_.cancel(cancelled));
      }
    });
    co_await socket_.async_connect(address, asio::redirect_error(asio::use_awaitable, error));
    timer_.expires_at(Clock::time_point::max());
    if (!error) {
      set_options();
      co_return;
    }
  }
  if (error == asio::error::operation_aborted) error = asio::error::timed_out;
  close("cannot connect: " + error.message());
}

void Connection::set_options() {
  error_code error;
  ignore(socket_.set_option(Tcp::no_delay(true), error));
  ignore(socket_.set_option(Tcp::socket::keep_alive(true), error));
}

asio::awaitable<std::string_view> Connection::read() {
  error_code error;
  const std::size_t size = co_await socket_.async_read_some(
      asio::buffer(received_), asio::redirect_error(asio::use_awaitable, error));
  if (error == asio::error::eof) close("the pool closed the connection");
  if (error) close("the connection broke: " + error.message());
  co_return std::string_view(received_.data(), failure_.empty() ? size : 0);
}

void Connection::write(std::string_view bytes) {
  if (!failure_.empty() || is_closing_ || bytes.empty()) return;
  if (unsent_.size() + bytes.size() > max_unsent_bytes) {
    return close("the pool has stopped reading: 1 MiB waits to be sent");
  }
  unsent_ += bytes;
  if (writing_.empty()) flush();
}

void Connection::flush() {
  writing_ = std::exchange(unsent_, {});
  if (writing_.empty()) {
    if (is_closing_) close("closed");
    return;
  }
  asio::async_write(socket_, asio::buffer(writing_),
                    [self = shared_from_this()](error_code error, std::size_t /*size*/) {
                      // The reader ends the connection, once it has what the pool said last.
                      if (error) self->unsent_.clear();
                      self->flush();
                    });
}

void Connection::close(const std::string& reason) {
  if (failure_.empty()) failure_ = reason;
  error_code error;
  ignore(socket_.close(error));
  timer_.cancel();
}

void Connection::close_when_written() {
  is_closing_ = true;
  if (writing_.empty()) flush();
}

}  // namespace dagmine::pool
