// Early returns for absl::Status, and the errors that a user's input can cause.
#pragma once

#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

#define RETURN_IF_ERROR(expression)                                           \
  do {                                                                        \
    if (absl::Status returned_status = (expression); !returned_status.ok()) { \
      return returned_status;                                                 \
    }                                                                         \
  } while (false)

#define SIMYARD_JOIN_EXPANDED(a, b) a##b
#define SIMYARD_JOIN(a, b) SIMYARD_JOIN_EXPANDED(a, b)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define ASSIGN_OR_RETURN(target, expression)                                                        \
  auto SIMYARD_JOIN(status_or_, __LINE__) = (expression);                                           \
  if (!SIMYARD_JOIN(status_or_, __LINE__).ok()) return SIMYARD_JOIN(status_or_, __LINE__).status(); \
  target = *std::move(SIMYARD_JOIN(status_or_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)

namespace simyard {

template <typename... Parts>
absl::Status BadInput(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// Puts "place: " before the message of an error, and leaves OK alone.
inline absl::Status At(std::string_view place, const absl::Status& status) {
  return status.ok() ? status : absl::Status(status.code(), absl::StrCat(place, ": ", status.message()));
}

template <typename T>
absl::StatusOr<T> At(std::string_view place, absl::StatusOr<T> result) {
  return result.ok() ? std::move(result) : At(place, result.status());
}

}  // namespace simyard
