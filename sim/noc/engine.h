// The network-on-chip engine. sim/common/job.h has the contract of both functions.
#pragma once

#include "absl/status/statusor.h"
#include "proto/noc.pb.h"
#include "sim/common/job.h"

namespace simyard::sim::noc {

absl::Status Validate(const NocSpec& spec, InputChecker& inputs);
absl::StatusOr<NocMetrics> Run(const NocSpec& spec, Job& job);

}  // namespace simyard::sim::noc
