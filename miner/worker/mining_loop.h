#pragma once

#include <string_view>

#include "miner/process/channel.h"
#include "miner/worker/held_dataset.h"

namespace dagmine {

/// Loads and searches as the supervisor says. It ends only by throwing: ChannelError when the
/// supervisor hangs up, or whatever the engine throws.
[[noreturn]] void run_mining_loop(const Channel& supervisor, const OpenEngine& open);

inline constexpr std::string_view mining_role = "mine";
void serve_mining(const Channel& supervisor);

}  // namespace dagmine
