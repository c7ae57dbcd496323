#include "pool/difficulty.h"

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <limits>
#include <string>

namespace dagmine::pool {

std::optional<Target> target_of_difficulty(double difficulty) {
  if (std::isnan(difficulty) || difficulty <= 0 || difficulty > 0xffffp208) return std::nullopt;
  if (difficulty <= 0xffffp-48) return Target::easiest();

  // A double is an integer times a power of two, so integer division gives the exact floor.
  constexpr int mantissa_bits = std::numeric_limits<double>::digits;
  int exponent = 0;
  const double fraction = std::frexp(difficulty, &exponent);
  boost::multiprecision::uint512_t value = 0xffff;
  value <<= 208 + mantissa_bits - exponent;
  value /= static_cast<std::uint64_t>(std::ldexp(fraction, mantissa_bits));

  Target target;
  export_bits(value, target.boundary.bytes.rbegin(), 8, /*msv_first=*/false);
  return target;
}

std::optional<Target> parse_target(std::string_view text) {
  std::string digits(without_hex_prefix(text));
  if (digits.size() < 64) digits.insert(0, 64 - digits.size(), '0');
  const auto boundary = parse_hash("0x" + digits);
  if (!boundary || *boundary == Hash256{}) return std::nullopt;
  return Target{*boundary};
}

}  // namespace dagmine::pool
