// A spec's values as results show them.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/fields.h"
#include "proto/result.pb.h"

namespace simyard::client {

// A quantity becomes text with its unit.
void SetShown(NamedValue& shown, const FieldDescriptor& field, const Scalar& value);

// Every key of a Task's spec, by its whole path. An input file stands as its hash. What this build's schema lacks is
// listed by field number, under `keys_of_another_build`.
absl::StatusOr<std::vector<NamedValue>> ResolvedKeys(const std::string& spec);

}  // namespace simyard::client
