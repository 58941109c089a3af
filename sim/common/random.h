// Seeded random numbers that are the same on every host and standard library.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/common/portable_math.h"

namespace simyard::sim {

// SplitMix64. Its state is one word, so each node or purpose can have a stream of its own.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}
  Random(uint64_t seed, uint64_t stream) : state_(Mix(Mix(seed) + stream)) {}

  uint64_t Next() { return Mix(state_ += 0x9e3779b97f4a7c15); }

  // Uniform over [0, bound).
  uint64_t Below(uint64_t bound) { return static_cast<unsigned __int128>(Next()) * bound >> 64; }

  // Uniform over (0, 1].
  double Fraction() { return static_cast<double>(static_cast<int64_t>(Next() >> 11) + 1) * 0x1p-53; }

  double Exponential(double mean) { return -mean * Log(Fraction()); }

 private:
  static uint64_t Mix(uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  uint64_t state_;
};

// The number of trials up to and including the first success: one draw in place of a draw for each cycle.
class Geometric {
 public:
  // Stands for "never"; adding a few of them to a cycle count cannot overflow.
  static constexpr int64_t kLongest = int64_t{1} << 56;

  explicit Geometric(double chance) : scale_(chance >= 1 ? 0 : -1 / LogOfOneMinus(std::max(chance, 1e-200))) {}

  int64_t operator()(Random& random) const {
    return 1 + static_cast<int64_t>(std::min(random.Exponential(scale_), static_cast<double>(kLongest)));
  }

 private:
  double scale_;
};

}  // namespace simyard::sim
