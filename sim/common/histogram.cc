#include "sim/common/histogram.h"

#include <algorithm>
#include <bit>

namespace simyard::sim {
namespace {

constexpr int64_t kSmallLimit = 1 << 20;

}  // namespace

void Histogram::AddRare(int64_t value) {
  if (value < kSmallLimit) {
    small_.resize(std::bit_ceil(static_cast<uint64_t>(value) + 1));
    ++small_[value];
  } else {
    ++large_[value];
  }
}

int64_t Histogram::Percentile(int percent) const {
  int64_t left = std::max<int64_t>(1, (count_ * percent + 99) / 100);
  for (size_t value = 0; value < small_.size(); ++value) {
    if ((left -= small_[value]) <= 0) return static_cast<int64_t>(value);
  }
  for (const auto& [value, count] : large_) {
    if ((left -= count) <= 0) return value;
  }
  return 0;
}

}  // namespace simyard::sim
