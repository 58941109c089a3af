// The near-data engine. sim/common/job.h has the contract of both functions.
#pragma once

#include "absl/status/statusor.h"
#include "proto/ndp.pb.h"
#include "sim/common/job.h"

namespace simyard::sim::ndp {

absl::Status Validate(const NdpSpec& spec, InputChecker& inputs);
absl::StatusOr<NdpMetrics> Run(const NdpSpec& spec, Job& job);

}  // namespace simyard::sim::ndp
