#include "kernels/algo/target.h"

#include <cmath>

namespace dagmine {

Target Target::easiest() {
  Target target;
  target.boundary.bytes.fill(0xff);
  return target;
}

Target Target::one_in(double hashes) {
  if (!(hashes > 1)) return easiest();
  Target target;
  double fraction = 1 / hashes;
  for (std::uint8_t& byte : target.boundary.bytes) {
    double whole = 0;
    fraction = std::modf(fraction * 256, &whole);
    byte = static_cast<std::uint8_t>(whole);
  }
  return target;
}

std::uint64_t Target::leading_bits() const {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < sizeof bits; ++i) bits = bits << 8 | boundary.bytes[i];
  return bits;
}

double Target::expected_hashes() const {
  double value = 0;
  for (const std::uint8_t byte : boundary.bytes) value = value * 256 + byte;
  return std::ldexp(1, 256) / (value + 1);
}

}  // namespace dagmine
