#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/spec/yaml.h"
#include "proto/options.pb.h"

namespace simyard::client {

// The values of {from, to, step} or {from, to, times}, as a user would type them. They include `to` if a step lands
// on it.
absl::StatusOr<std::vector<std::string>> ExpandRange(const YamlNode& range, Unit unit);

}  // namespace simyard::client
