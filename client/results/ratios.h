// Each row against its baseline: the row that has the values which `baseline` names, such as "system=host", and is
// otherwise the same. A row whose baseline is missing, failed or saturated gets a note.
#pragma once

#include "absl/status/statusor.h"
#include "client/results/sheet.h"

namespace simyard::client {

inline constexpr char kSpeedup[] = "speedup";

// Replaces each number by NAME_ratio, the row's value over the baseline's.
absl::StatusOr<Sheet> Normalised(const Sheet& sheet, const Names& baseline);

// Adds `speedup`: the baseline's time over the row's or, for a network, its mean latency.
absl::StatusOr<Sheet> WithSpeedup(const Sheet& sheet, const Names& baseline);

}  // namespace simyard::client
