// dagSimCL's results, as people saved them: it wrote numbers in the local format, and spreadsheets
// and forums did the rest.
#pragma once

#include <string_view>
#include <vector>

#include "miner/bench/results.h"

namespace dagmine::bench {

/// Throws std::invalid_argument, naming the line, if the table is damaged or has two readings.
std::vector<Point> read_dagsim(std::string_view text);

}  // namespace dagmine::bench
