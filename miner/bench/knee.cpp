#include "miner/bench/knee.h"

#include <algorithm>
#include <cmath>

#include "miner/bench/statistics.h"

namespace dagmine::bench {
namespace {

constexpr double level_drop = 0.02;   // Over one doubling of the size.
constexpr double tail_drop = 0.10;    // The same, while an earlier fall is easing off.
constexpr double least_depth = 0.05;  // Of a fall.
constexpr double steep_slope = 0.25;  // On log-log axes: 16% for a doubling.
constexpr double tolerable_noise = 0.04;

/// The nearest curve that never rises, by pooling neighbours that do. A larger dataset is never
/// really faster, so what this removes is noise.
std::vector<Point> without_rises(std::vector<Point> curve) {
  struct Pool {
    double sum;
    std::size_t count;
    [[nodiscard]] double mean() const { return sum / static_cast<double>(count); }
  };
  std::vector<Pool> pools;
  for (const Point& point : curve) {
    Pool pool{point.hashrate, 1};
    for (; !pools.empty() && pools.back().mean() < pool.mean(); pools.pop_back()) {
      pool = {pool.sum + pools.back().sum, pool.count + pools.back().count};
    }
    pools.push_back(pool);
  }
  auto point = curve.begin();
  for (const Pool& pool : pools) {
    for (std::size_t i = 0; i < pool.count; ++i) (point++)->hashrate = pool.mean();
  }
  return curve;
}

double noise_of(const std::vector<Point>& curve, const std::vector<Point>& fit) {
  double squares = 0;
  std::vector<double> spreads;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    squares += std::pow(curve[i].hashrate / fit[i].hashrate - 1, 2);
    spreads.push_back(curve[i].spread);
  }
  // Half the interquartile range is how far a typical sample lies from its median.
  return std::max(std::sqrt(squares / static_cast<double>(curve.size())), median(spreads) / 2);
}

/// The share lost over the doubling that ends at this size.
double drop_before(const std::vector<Point>& fit, std::uint64_t dag_bytes) {
  const auto rate = [&](std::uint64_t bytes) {
    return hashrate_at(fit, bytes).value_or(fit.front().hashrate);
  };
  return 1 - rate(dag_bytes) / rate(dag_bytes / 2);
}

bool is_level_at(const std::vector<Point>& fit, std::size_t index, double noise) {
  const std::uint64_t size = fit[index].dag_bytes;
  const double easing = std::min(tail_drop, drop_before(fit, size / 2));
  return drop_before(fit, size) <= std::max({level_drop, 2 * noise, easing});
}

double drop_between(const Point& from, const Point& to) {
  return 1 - to.hashrate / from.hashrate;
}

bool is_steep_between(const Point& from, const Point& to) {
  const double growth = static_cast<double>(to.dag_bytes) / static_cast<double>(from.dag_bytes);
  return std::log(from.hashrate / to.hashrate) / std::log(growth) >= steep_slope;
}

/// The rate may sag a little before it really falls. The knee is where that ends.
std::size_t end_of_sag(const std::vector<Point>& fit, std::size_t start, std::size_t end) {
  const double sag = drop_between(fit[start], fit[end]) / 10;
  std::size_t knee = start;
  for (std::size_t i = start + 1; i < end && drop_between(fit[start], fit[i]) <= sag; ++i) {
    if (!is_steep_between(fit[i - 1], fit[i])) knee = i;
  }
  return knee;
}

/// Judged from the knee to each point that is clearly down, so that close neighbours, whose slope
/// is mostly noise, play no part.
bool is_steep(const std::vector<Point>& fit, const Fall& fall, double clear_drop) {
  const Point& knee = fit[fall.knee];
  for (std::size_t i = fall.knee + 1; i <= fall.end; ++i) {
    if (drop_between(knee, fit[i]) >= clear_drop && is_steep_between(knee, fit[i])) return true;
  }
  return false;
}

}  // namespace

Shape find_shape(const std::vector<Point>& curve) {
  const std::vector<Point> fit = without_rises(curve);
  Shape shape{.noise = noise_of(curve, fit)};
  const double clear_drop = std::max(least_depth, 5 * shape.noise);

  for (std::size_t start = 0; start + 1 < fit.size();) {
    std::size_t end = start;
    while (end + 1 < fit.size() && !is_level_at(fit, end + 1, shape.noise)) ++end;
    Fall fall{.knee = end_of_sag(fit, start, end), .end = end};
    fall.is_steep = is_steep(fit, fall, clear_drop);
    if (!fall.is_steep) fall.knee = start;
    fall.depth = drop_between(fit[fall.knee], fit[end]);
    if (fall.depth >= clear_drop) shape.falls.push_back(fall);
    start = end + 1;
  }

  const double total_drop = drop_between(fit.front(), fit.back());
  if (total_drop >= clear_drop) shape.total_drop = total_drop;
  shape.is_noisy = shape.noise > tolerable_noise && shape.falls.empty();
  return shape;
}

}  // namespace dagmine::bench
