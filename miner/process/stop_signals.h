// SIGINT and SIGTERM where no event loop is there to take them.
#pragma once

#include <optional>

#include "miner/clock.h"

namespace dagmine {

/// From now on they end the process at once with this status. Nothing is lost by that while a
/// command starts: workers end with it, and cache files are written atomically.
void exit_on_stop_signal(int status);

/// From now on they are only noted.
void note_stop_signals();
/// Returns once one has been noted, or the time is up.
void wait_for_stop_signal(std::optional<Clock::duration> at_most);

}  // namespace dagmine
