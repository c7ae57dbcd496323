// The flags of other miners, which people type by habit or have in their scripts.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "miner/commands/command_line.h"

namespace dagmine {

/// Puts the commonest of them into `run`'s help, and so into the man page and the completions.
void declare_habits(Flags& flags);

/// The same command line in dagmine's own words; both start with a command. The value of a flag
/// that `takes_value` is left as it is. Throws UsageError for a flag that would overclock a card,
/// or that would be mistaken for one of dagmine's.
std::vector<std::string> translate_habits(
    const std::vector<std::string>& arguments,
    const std::function<bool(const std::string&)>& takes_value);

}  // namespace dagmine
