// Turns what a user wrote into the complete spec that an engine runs and a result is named by.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/fields.h"

namespace simyard {

struct IgnoredKey {
  std::string key;
  std::string condition;  // The `only_when` that failed.
};

// Fills in presets and defaults, then removes and returns the keys that the chosen modes ignore. The message of an
// error starts with the path of the key at fault.
absl::StatusOr<std::vector<IgnoredKey>> Resolve(Message& spec);

}  // namespace simyard
