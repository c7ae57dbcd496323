#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <vector>

namespace dagmine::bench {

/// The value that `share` of the others lie below. There must be at least one.
inline double quantile(std::span<const double> values, double share) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const std::size_t above = std::min(below + 1, sorted.size() - 1);
  return sorted[below] + (sorted[above] - sorted[below]) * (place - static_cast<double>(below));
}

inline double median(std::span<const double> values) {
  return quantile(values, 0.5);
}

/// The median of the means of the first, second and last third. There must be at least three.
inline double median_of_thirds(std::span<const double> values) {
  std::array<double, 3> means{};
  for (std::size_t i = 0; i < means.size(); ++i) {
    const std::size_t first = values.size() * i / 3;
    const auto third = values.subspan(first, values.size() * (i + 1) / 3 - first);
    means[i] = std::reduce(third.begin(), third.end()) / static_cast<double>(third.size());
  }
  return median(means);
}

/// The interquartile range over the median. A stalled sample or two do not move it.
inline double relative_spread(std::span<const double> values) {
  return (quantile(values, 0.75) - quantile(values, 0.25)) / median(values);
}

}  // namespace dagmine::bench
