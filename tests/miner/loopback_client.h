#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <string>

#include "miner/process/unique_fd.h"

namespace dagmine::test {

/// A plain TCP connection to a port of 127.0.0.1.
class LoopbackClient {
 public:
  explicit LoopbackClient(std::uint16_t port)
      : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    if (connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
      throw_errno("connect");
    }
  }

  /// Sends the request, and returns all that comes until the server hangs up.
  [[nodiscard]] std::string ask(const std::string& request) const {
    send(socket_.get(), request.data(), request.size(), MSG_NOSIGNAL);
    std::string reply;
    std::array<char, 4096> buffer{};
    for (ssize_t size = 0; (size = read(socket_.get(), buffer.data(), buffer.size())) > 0;) {
      reply.append(buffer.data(), size);
    }
    return reply;
  }

 private:
  UniqueFd socket_;
};

}  // namespace dagmine::test
