#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace simyard::sim {

// Exact statistics of non-negative integers, in memory that follows the number of distinct values.
class Histogram {
 public:
  void Add(int64_t value) {
    ++count_;
    sum_ += value;
    if (static_cast<uint64_t>(value) < small_.size()) {
      ++small_[value];
    } else {
      AddRare(value);
    }
  }

  int64_t count() const { return count_; }

  // These need at least one value.
  double Mean() const { return static_cast<double>(sum_) / static_cast<double>(count_); }
  // The least value that at least `percent` of the values do not exceed.
  int64_t Percentile(int percent) const;
  int64_t Max() const { return Percentile(100); }

 private:
  void AddRare(int64_t value);

  int64_t count_ = 0;
  __int128 sum_ = 0;
  std::vector<int64_t> small_;
  std::map<int64_t, int64_t> large_;
};

}  // namespace simyard::sim
