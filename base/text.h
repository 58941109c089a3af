// Wording that error messages share.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace simyard {

// Replaces control characters, so that a user's text cannot drive a terminal. Keeps line feeds if asked to.
std::string Printable(std::string_view text, bool keep_lines = false);

// A user's text in quotes: printable, and cut short if it is long.
std::string Quoted(std::string_view text);

// "1 point", "2 points".
std::string Counted(int64_t count, std::string_view noun);

// "expected one of a, b, c", followed by "; did you mean b?" if a choice resembles `typed`.
std::string ExpectedOneOf(std::span<const std::string> choices, std::string_view typed);

}  // namespace simyard
