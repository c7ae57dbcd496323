// Rate against size, as SVG.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "miner/bench/results.h"

namespace dagmine::bench {

inline constexpr int wide_plot = 880;
inline constexpr int narrow_plot = 380;

/// A whole SVG document, which can also stand inside an HTML page. It draws the series of `results`
/// that `shown` points to, each with its ceiling and its knee. A series has the same colour in
/// every plot.
std::string plot(const Results& results, std::span<const Series* const> shown, int width);

/// With every series.
std::string plot(const Results& results, int width = wide_plot);

/// For the text or an attribute of an HTML or SVG element.
std::string escaped(std::string_view text);

}  // namespace dagmine::bench
