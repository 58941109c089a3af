#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/file.h"

namespace simyard::client {

// Every point of a spec file, resolved and validated.
struct Plan {
  std::string name;
  int64_t points = 0;
  // Serialized SubmitRequests that hold only their points, each small enough to send.
  std::vector<std::string> parts;
  std::map<std::string, Path> files;  // By hash.
};

// `overrides` are PATH=VALUE. One that names an engine applies to the documents that have it.
absl::StatusOr<Plan> PlanSpec(const Path& file, std::span<const std::string> overrides);

}  // namespace simyard::client
