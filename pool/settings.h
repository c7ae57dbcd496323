// All that a user says about one pool.
#pragma once

#include <string>
#include <vector>

#include "kernels/algo/algorithm.h"
#include "pool/url.h"

namespace dagmine::pool {

struct Settings {
  /// Its user and password are not read again: the members below are what is sent.
  Url url;
  const Algorithm* algorithm = nullptr;
  std::string user;
  std::string worker;
  std::string password = "x";
  /// Asks the pool to announce a new nonce prefix. Some pools hang up on the request.
  bool extranonce_subscribe = true;
  /// Where the pool may send us, besides the host of its URL. In lower case.
  std::vector<std::string> redirect_hosts;

  bool operator==(const Settings&) const = default;
};

}  // namespace dagmine::pool
