#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace simyard::sim::noc {

// The packets of a table, in the order of its rows.
struct Trace {
  static constexpr int64_t kLastCycle = 1'000'000'000'000'000;
  static constexpr size_t kMostPackets = 200'000'000;

  struct Row {
    int64_t cycle;
    uint16_t source;
    uint16_t destination;
    uint16_t flits;
    bool waits;
  };
  // Row `waiter` is not made until `delay` cycles after row `awaited` has been delivered.
  struct Wait {
    uint32_t awaited;
    uint32_t waiter;
    int64_t delay;
  };

  std::vector<Row> rows;
  std::vector<Wait> waits;
  // Empty, or each row's id followed by a NUL.
  std::string ids;
};

// proto/traffic.proto says what most of these mean.
struct TraceOptions {
  int nodes = 1;
  int flit_bits = 128;
  std::optional<int> region;
  std::optional<size_t> packets;
  bool ignore_waits = false;
  int64_t wait_cycles = 0;
};

// Reads a table.
absl::StatusOr<Trace> ReadTrace(std::istream& in, const TraceOptions& options);
// Gives the same verdict, without holding the rows.
absl::Status CheckTrace(std::istream& in, const TraceOptions& options);

}  // namespace simyard::sim::noc
