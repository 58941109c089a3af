#include "sim/noc/engine.h"

#include "base/status.h"
#include "sim/noc/setup.h"
#include "sim/noc/tasks/task_run.h"
#include "sim/noc/trace_run.h"
#include "sim/noc/traffic_run.h"

namespace simyard::sim::noc {

absl::Status Validate(const NocSpec& spec, InputChecker& inputs) {
  RETURN_IF_ERROR(ValidateRouting(spec));
  if (spec.has_trace()) return ValidateTrace(spec, inputs);
  return spec.has_tasks() ? ValidateTasks(spec) : ValidateTraffic(spec);
}

absl::StatusOr<NocMetrics> Run(const NocSpec& spec, Job& job) {
  if (spec.has_trace()) return RunTrace(spec, job);
  return spec.has_tasks() ? RunTasks(spec, job) : RunTraffic(spec, job);
}

}  // namespace simyard::sim::noc
