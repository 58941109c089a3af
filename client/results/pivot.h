#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "client/results/sheet.h"

namespace simyard::client {

// Puts side by side the rows that differ only in `key`. Each of `metrics` becomes a metric NAME[VALUE] for each value
// of the key, with NAME[VALUE]_ci95 if it had an interval. Caveats become notes.
absl::StatusOr<Sheet> Pivoted(const Sheet& sheet, const std::string& key, const Names& metrics);

}  // namespace simyard::client
