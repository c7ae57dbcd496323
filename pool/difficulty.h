// The ways in which pools say how hard a share is.
#pragma once

#include <optional>
#include <string_view>

#include "kernels/algo/target.h"

namespace dagmine::pool {

/// Exactly floor(0xffff * 2^208 / difficulty), or the easiest target if that is larger. Nothing for
/// a difficulty that is not positive, or is so large that the target would be 0.
std::optional<Target> target_of_difficulty(double difficulty);

/// Up to 64 hex digits, as pools often drop leading zeros. Nothing for 0, which no share meets.
std::optional<Target> parse_target(std::string_view text);

}  // namespace dagmine::pool
