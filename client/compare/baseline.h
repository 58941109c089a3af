// The file that `check` compares with. It has one fact on each line, under a line that names the point, which git then
// shows at the head of each hunk. Points are sorted, and nothing in it depends on the host or the date.
#pragma once

#include <iosfwd>
#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "client/compare/facts.h"

namespace simyard::client {

// By PointText.
using Baseline = std::map<std::string, Facts>;

// Refuses a file that is cut short, half merged or otherwise damaged.
absl::StatusOr<Baseline> ReadBaseline(std::istream& in);
std::string BaselineText(const Baseline& baseline);

// Whether the file, damaged or not, may be replaced by a baseline with no loss of something else.
bool IsMeantAsBaseline(std::istream& in);

}  // namespace simyard::client
