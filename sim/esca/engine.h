// The ESCA engine. sim/common/job.h has the contract of both functions.
#pragma once

#include "absl/status/statusor.h"
#include "proto/esca.pb.h"
#include "sim/common/job.h"

namespace simyard::sim::esca {

absl::Status Validate(const EscaSpec& spec, InputChecker& inputs);
absl::StatusOr<EscaMetrics> Run(const EscaSpec& spec, Job& job);

}  // namespace simyard::sim::esca
