// A backup is a directory laid out like a store, keys and access files included.
#pragma once

#include "absl/status/status.h"
#include "base/file.h"
#include "rpc/connection.h"

namespace simyard::client {

// Each refuses a destination that has anything in it. The database comes last, so a copy that has one is whole.
absl::Status WriteBackup(rpc::Connection& connection, const Path& backup);
absl::Status RestoreBackup(const Path& backup, const Path& store);

}  // namespace simyard::client
