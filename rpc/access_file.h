#pragma once

#include "absl/status/statusor.h"
#include "base/file.h"
#include "proto/messages.pb.h"

namespace simyard::rpc {

absl::StatusOr<Access> ReadAccessFile(const Path& path);
absl::Status WriteAccessFile(const Path& path, const Access& access);

std::string NewToken();

}  // namespace simyard::rpc
