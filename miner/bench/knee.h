// Where a curve of rate against size falls. This knows shapes; `diagnosis` knows causes.
#pragma once

#include <cstddef>
#include <vector>

#include "miner/bench/results.h"

namespace dagmine::bench {

/// A stretch over which the rate falls by more than noise explains.
struct Fall {
  std::size_t knee = 0;  ///< Index of the last point before it.
  std::size_t end = 0;   ///< Index of its lowest point.
  double depth = 0;      ///< The share of the rate that is lost.
  bool is_steep = false;
};

struct Shape {
  /// The scatter of the points about a curve that never rises, relative to the rate.
  double noise = 0;
  /// The noise could hide a fall, and none stands clear of it.
  bool is_noisy = false;
  /// The share lost from the first size to the last; 0 if noise explains it.
  double total_drop = 0;
  std::vector<Fall> falls;
};

/// `curve` has one point for each size, in rising order, and at least one.
Shape find_shape(const std::vector<Point>& curve);

}  // namespace dagmine::bench
