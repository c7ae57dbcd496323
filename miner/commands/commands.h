// The subcommands. Each has a file of its name.
#pragma once

#include "miner/commands/command_line.h"

namespace dagmine {

std::unique_ptr<Command> make_bench_command();
std::unique_ptr<Command> make_hash_command();

}  // namespace dagmine
