#pragma once

#include <vector>

#include "sim/memory/units.h"

namespace simyard::sim::memory {

// A wire that carries one packet at a time. Cores run a little ahead of each other, so packets may be booked out of
// time order; a late booking takes the first gap that it fits.
class Channel {
 public:
  // Returns when the packet starts. No booking may be for a time before `now`, which never goes back.
  Time Book(Time earliest, Time duration, Time now) {
    if (!busy_.empty() && busy_.back().end <= now) busy_.clear();
    auto next = busy_.end();
    while (next != busy_.begin() && next[-1].end > earliest) --next;
    for (; next != busy_.end() && next->start < earliest + duration; ++next) earliest = next->end;

    if (next != busy_.begin() && next[-1].end == earliest) {
      next[-1].end += duration;
    } else if (next == busy_.end()) {
      busy_.push_back({earliest, earliest + duration});
    } else {
      busy_.insert(next, {earliest, earliest + duration});
    }
    if (busy_.size() > kKept && busy_[kKept].end <= now) busy_.erase(busy_.begin(), busy_.begin() + kKept);
    return earliest;
  }

 private:
  static constexpr size_t kKept = 32;

  struct Span {
    Time start, end;
  };
  std::vector<Span> busy_;  // Ascending and disjoint.
};

}  // namespace simyard::sim::memory
