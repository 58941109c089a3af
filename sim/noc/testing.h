// Runs the engine on specs in protobuf text format.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "base/testing.h"
#include "sim/common/memory_job.h"
#include "sim/noc/engine.h"

namespace simyard::sim::noc {

inline absl::StatusOr<NocMetrics> TryRun(std::string_view text, MemoryJob& job) {
  const auto spec = Resolved<NocSpec>(text);
  RETURN_IF_ERROR(Validate(spec, job));
  return Run(spec, job);
}

inline absl::StatusOr<NocMetrics> TryRun(std::string_view text, uint64_t seed = 1) {
  MemoryJob job({}, seed);
  return TryRun(text, job);
}

// An artifact's rows, each by column name.
using CsvRow = std::map<std::string, std::string>;
inline std::vector<CsvRow> RowsOf(const std::string& csv) {
  const std::vector<std::string> lines = absl::StrSplit(csv, '\n', absl::SkipEmpty());
  const std::vector<std::string> names = absl::StrSplit(lines.at(0), ',');
  std::vector<CsvRow> rows(lines.size() - 1);
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t column = 0; const std::string_view cell : absl::StrSplit(lines[i + 1], ','))
      rows[i][names.at(column++)] = cell;
  }
  return rows;
}

inline std::vector<int64_t> ColumnOf(const std::string& csv, const std::string& name) {
  std::vector<int64_t> values;
  for (const CsvRow& row : RowsOf(csv)) values.push_back(std::stoll(row.at(name)));
  return values;
}

}  // namespace simyard::sim::noc
