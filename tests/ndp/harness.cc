#include "tests/ndp/harness.h"

#include <ctime>
#include <fstream>
#include <set>
#include <sstream>

#include "absl/strings/str_split.h"
#include "sim/common/memory_job.h"
#include "sim/ndp/engine.h"

namespace simyard::sim::ndp {
namespace {

class RecordingJob : public MemoryJob {
 public:
  using MemoryJob::MemoryJob;

  std::ostream& Artifact(std::string_view name) override { return MemoryJob::Artifact(*names.emplace(name).first); }

  std::set<std::string> names;
};

}  // namespace

Outcome Simulate(std::string_view spec, Files inputs, uint64_t seed) {
  const auto resolved = Resolved<NdpSpec>(spec);
  RecordingJob job(std::move(inputs), seed);
  if (absl::Status status = Validate(resolved, job); !status.ok()) return {.status = status};
  const std::clock_t start = std::clock();
  const absl::StatusOr<NdpMetrics> metrics = Run(resolved, job);
  Outcome outcome = {.status = metrics.status(),
                     .metrics = metrics.value_or(NdpMetrics()),
                     .cpu_seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC};
  for (const std::string& name : job.names) outcome.artifacts[name] = job.Written(name);
  return outcome;
}

std::string ReadFile(const std::string& path) {
  const std::ifstream in(path, std::ios::binary);
  CHECK(in) << "cannot read " << path;
  return (std::ostringstream() << in.rdbuf()).str();
}

Rows RowsOf(std::string_view csv) {
  const std::vector<std::string> lines = absl::StrSplit(csv, absl::ByAnyChar("\r\n"), absl::SkipEmpty());
  const std::vector<std::string> names = absl::StrSplit(lines.at(0), ',');
  Rows rows(lines.size() - 1);
  for (size_t row = 0; row < rows.size(); ++row) {
    size_t column = 0;
    for (const std::string_view cell : absl::StrSplit(lines[row + 1], ',')) rows[row][names.at(column++)] = cell;
  }
  return rows;
}

}  // namespace simyard::sim::ndp
