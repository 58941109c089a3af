// A check's outcome as text.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "client/compare/gate.h"
#include "client/table.h"

namespace simyard::client {

// Such as "12 points: 9 same, 2 changed, 1 new".
std::string CountsText(const Judgement& judgement);

// What moved, with the failures first, cut short where that would be too long to read.
std::string MovesText(const Judgement& judgement, Markup markup);

// These also report a check that could not be made.
std::string MarkdownReport(const std::string& suite, const absl::StatusOr<Judgement>& judgement, bool accepted);
std::string JunitReport(const std::string& suite, const absl::StatusOr<Judgement>& judgement, bool accepted);

}  // namespace simyard::client
