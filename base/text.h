// Wording that error messages share.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace simyard {

// Replaces control characters, so that a user's text cannot drive a terminal. Keeps line feeds if asked to.
std::string Printable(std::string_view text, bool keep_lines = false);

// A user's text in quotes: printable, and cut short if it is long.
std::string Quoted(std::string_view text);

// "expected one of a, b, c", followed by "; did you mean b?" if a choice resembles `typed`.
std::string ExpectedOneOf(std::span<const std::string> choices, std::string_view typed);

}  // namespace simyard
