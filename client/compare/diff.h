// What differs between two sweeps, or two points: keys of the resolved specs, the engine's build, and metrics.
#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "client/results/formats.h"

namespace simyard::client {

// Points, by their metrics alone.
struct DiffCounts {
  int64_t same = 0;
  int64_t changed = 0;
  int64_t only_before = 0;
  int64_t only_after = 0;
};

// Matches points by their swept values, and by their document's name or, if only one side has that, its engine. Two
// single points match whatever their values. The rows must have their tasks. `metrics`, as typed, narrow the
// comparison.
absl::StatusOr<DiffCounts> WriteDiff(const Sheet& before, const Sheet& after, const Names& metrics, Format format,
                                     TextSink out);

}  // namespace simyard::client
