#pragma once

#include <stop_token>

#include "absl/status/statusor.h"
#include "rpc/connection.h"

namespace simyard::client {

// Runs a sweep that was submitted with `own_workers` on a worker in this process, showing progress. If it is stopped,
// it keeps the results so far and cancels the rest.
absl::StatusOr<Sweep> RunLocally(rpc::Connection& connection, const Sweep& sweep, int slots, std::stop_source stop);

}  // namespace simyard::client
