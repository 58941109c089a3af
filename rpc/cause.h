#pragma once

#include <string>
#include <string_view>

#include "absl/strings/ascii.h"

namespace simyard::rpc {

// What groups failed points: an error without its numbers, and without the detail after a semicolon.
inline std::string CauseOf(std::string_view error) {
  std::string cause;
  for (const char letter : error.substr(0, error.find(';'))) {
    const bool in_number = cause.ends_with('#') && (absl::ascii_isxdigit(letter) || letter == 'x' || letter == '.');
    if (!in_number) cause += absl::ascii_isdigit(letter) ? '#' : letter;
  }
  return cause;
}

}  // namespace simyard::rpc
