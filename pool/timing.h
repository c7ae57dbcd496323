// How long the client waits for things.
#pragma once

#include <chrono>

#include "pool/job.h"

namespace dagmine::pool {

struct Timing {
  Clock::duration connect = std::chrono::seconds(10);  ///< For the name, and for each address.
  /// For the first answer, while another dialect is left to try.
  Clock::duration probe = std::chrono::seconds(5);
  Clock::duration answer = std::chrono::seconds(30);  ///< To a login or a share.
  Clock::duration job = std::chrono::seconds(180);
  Clock::duration first_retry = std::chrono::seconds(1);
  Clock::duration longest_retry = std::chrono::seconds(60);
};

}  // namespace dagmine::pool
