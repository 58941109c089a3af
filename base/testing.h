// Assertions on absl::Status for tests.
#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace simyard {

inline absl::Status StatusOf(const absl::Status& status) { return status; }

template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// The message of an error, or "no error".
template <typename Result>
std::string ErrorOf(const Result& result) {
  return result.ok() ? "no error" : std::string(StatusOf(result).message());
}

}  // namespace simyard

#define EXPECT_OK(result) EXPECT_EQ(::simyard::StatusOf(result), absl::OkStatus())
#define ASSERT_OK(result) ASSERT_EQ(::simyard::StatusOf(result), absl::OkStatus())
#define EXPECT_ERROR(result, text) EXPECT_THAT(::simyard::ErrorOf(result), ::testing::HasSubstr(text))
