// One TCP connection, with a bounded queue of what is yet to be written.
#pragma once

#include <array>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "pool/job.h"
#include "pool/url.h"

namespace dagmine::pool {

/// Held by a shared pointer. Nothing throws: any failure closes it, and `failure` says why.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  using Tcp = boost::asio::ip::tcp;

  static constexpr std::size_t max_unsent_bytes = std::size_t{1024} * 1024;

  /// The socket is one that was accepted, or else a closed one for `open`.
  explicit Connection(Tcp::socket socket);

  /// Looks the name up afresh and tries each address, giving each of these steps `patience`.
  boost::asio::awaitable<void> open(HostPort server, Clock::duration patience);
  /// Valid until the next read. Empty once the connection is closed.
  boost::asio::awaitable<std::string_view> read();
  void write(std::string_view bytes);
  /// Only the first reason is kept.
  void close(const std::string& reason);
  void close_when_written();

  /// Empty until it is closed.
  [[nodiscard]] const std::string& failure() const { return failure_; }

 private:
  boost::asio::awaitable<std::vector<Tcp::endpoint>> resolve(HostPort server,
                                                             Clock::duration patience);
  void set_options();
  void flush();

  Tcp::socket socket_;
  boost::asio::steady_timer timer_;
  std::array<char, std::size_t{16} * 1024> received_{};
  std::string writing_;
  std::string unsent_;
  bool is_closing_ = false;
  std::string failure_;
};

}  // namespace dagmine::pool
