#pragma once

#include <string_view>

#include "kernels/engine.h"
#include "miner/process/channel.h"

namespace dagmine {

/// Loads and searches as the supervisor says. It ends only by throwing: ChannelError when the
/// supervisor hangs up, or whatever the engine throws.
[[noreturn]] void run_mining_loop(const Channel& supervisor, Engine& engine);

inline constexpr std::string_view mining_role = "mine";
void serve_mining(const Channel& supervisor);

}  // namespace dagmine
