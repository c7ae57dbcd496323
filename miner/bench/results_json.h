// The benchmark's JSON. It holds all that was measured, so every report can be made again from it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernels/algo/coins.h"
#include "miner/bench/results.h"

namespace dagmine::bench {

std::string to_json(const Results& results, Date today);

/// Unknown members are ignored. Series that name no source of their own get `source`. Throws
/// std::invalid_argument.
std::vector<Series> read_json(std::string_view text, const std::string& source);

}  // namespace dagmine::bench
