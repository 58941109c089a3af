// The schema, for people.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace simyard::client {

// The keys under `path` and, for a whole engine, its metrics. An empty path gives everything; a metric's name, that
// metric.
absl::StatusOr<std::string> Describe(std::string_view path);

// The reference page.
std::string DescribeAsMarkdown();

}  // namespace simyard::client
