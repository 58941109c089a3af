// Runs the near-data engine in memory, for tests and benchmarks.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/ndp.pb.h"

namespace simyard::sim::ndp {

using Files = std::map<std::string, std::string>;

struct Outcome {
  absl::Status status;
  NdpMetrics metrics;
  Files artifacts;
  double cpu_seconds;
};

// `spec` is an NdpSpec in protobuf text format, with quantities in their stored units.
Outcome Simulate(std::string_view spec, Files inputs = {}, uint64_t seed = 1);

// The file must exist.
std::string ReadFile(const std::string& path);

// The rows of a plain CSV file, by column name.
using Rows = std::vector<std::map<std::string, std::string>>;
Rows RowsOf(std::string_view csv);
inline Rows ReadRows(const std::string& path) { return RowsOf(ReadFile(path)); }

}  // namespace simyard::sim::ndp
