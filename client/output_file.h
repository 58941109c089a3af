// The files that commands write for users, which unlike the store's have the usual permissions.
#pragma once

#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "base/file.h"

namespace simyard::client {

// In place, so that the path may be a pipe or a device.
absl::Status WriteOutputFile(const Path& path, std::string_view text);

// Whole or not at all. Follows a link, and keeps the permissions of the file that it replaces.
absl::Status ReplaceFile(const Path& path, absl::FunctionRef<absl::Status(const PendingFile&)> fill);

}  // namespace simyard::client
