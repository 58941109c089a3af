#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace simyard::client {

// The settings of a BookSim 2 configuration: `key = value;` with // comments, where the last value wins.
struct BooksimSetting {
  std::string value;
  std::string place;
};
using BooksimConfig = std::map<std::string, BooksimSetting, std::less<>>;

// `overrides` are KEY=VALUE, and come after the file.
absl::StatusOr<BooksimConfig> ParseBooksimConfig(std::string_view text, const std::string& source,
                                                 std::span<const std::string> overrides);

}  // namespace simyard::client
