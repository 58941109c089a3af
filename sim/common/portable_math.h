// Functions whose bits are the same on every host, unlike the C library's.
#pragma once

#include <bit>
#include <cstdint>
#include <numbers>

namespace simyard::sim {

// ln((1 + s) / (1 - s)), for |s| up to 0.172.
inline double LogOfRatio(double s) {
  const double s2 = s * s;
  const double s4 = s2 * s2;
  const double even = 1 + s4 * (1.0 / 5 + s4 * (1.0 / 9 + s4 * (1.0 / 13 + s4 * (1.0 / 17))));
  const double odd = 1.0 / 3 + s4 * (1.0 / 7 + s4 * (1.0 / 11 + s4 * (1.0 / 15 + s4 * (1.0 / 19))));
  return 2 * s * (even + s2 * odd);
}

// The natural logarithm of a positive, normal number, to a few units in the last place.
inline double Log(double x) {
  const auto bits = std::bit_cast<int64_t>(x);
  const int64_t exponent = (bits - std::bit_cast<int64_t>(std::numbers::sqrt2 / 2)) >> 52;
  const auto near_one = std::bit_cast<double>(bits - (exponent << 52));
  return static_cast<double>(exponent) * std::numbers::ln2 + LogOfRatio((near_one - 1) / (near_one + 1));
}

// ln(1 - p) for p in [0, 1), accurate for tiny p too.
inline double LogOfOneMinus(double p) { return p < 0.25 ? LogOfRatio(-p / (2 - p)) : Log(1 - p); }

}  // namespace simyard::sim
