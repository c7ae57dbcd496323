#include "pool/job.h"

#include <array>

namespace dagmine::pool {

std::string_view to_string(Outcome outcome) {
  constexpr std::array names{"accepted", "rejected", "stale", "unanswered"};
  return names.at(static_cast<std::size_t>(outcome));
}

}  // namespace dagmine::pool
