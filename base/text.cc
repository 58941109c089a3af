#include "base/text.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

namespace simyard {
namespace {

constexpr size_t kLongestQuote = 60;

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1])}));
    }
  }
  return row.back();
}

}  // namespace

std::string Printable(std::string_view text, bool keep_lines) {
  std::string printable;
  for (size_t i = 0; i < text.size(); ++i) {
    // U+0080 to U+009F are controls too.
    const bool wide_control = text[i] == '\xc2' && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80;
    // U+202A to U+202E and U+2066 to U+2069 reverse the text that follows.
    const std::string_view next = text.substr(i, 3);
    const bool reverses =
        text[i] == '\xe2' &&
        ((next >= "\xe2\x80\xaa" && next <= "\xe2\x80\xae") || (next >= "\xe2\x81\xa6" && next <= "\xe2\x81\xa9")) &&
        next.size() == 3;
    const bool control = wide_control || reverses || (absl::ascii_iscntrl(text[i]) && !(keep_lines && text[i] == '\n'));
    printable += control ? '?' : text[i];
    i += reverses ? 2 : wide_control;
  }
  return printable;
}

std::string Quoted(std::string_view text) {
  return absl::StrCat("'", Printable(text.substr(0, kLongestQuote)), text.size() > kLongestQuote ? "...'" : "'");
}

std::string Counted(int64_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string ExpectedOneOf(std::span<const std::string> choices, std::string_view typed) {
  const std::string word = absl::AsciiStrToLower(typed.substr(0, kLongestQuote));
  std::string suggestion;
  size_t best = 2 * (std::max<size_t>(2, word.size() / 3) + 1);
  for (const std::string& name : choices) {
    const std::string choice = absl::AsciiStrToLower(name);
    size_t distance = EditDistance(word, choice);
    if (distance >= std::max(word.size(), choice.size())) continue;
    if (std::min(word.size(), choice.size()) >= 3 && (choice.contains(word) || word.contains(choice))) {
      distance = std::min<size_t>(distance, 2);
    }
    // Of equally near choices, one that starts as the word does is likelier.
    distance = 2 * distance + !choice.starts_with(word.substr(0, 1));
    if (distance < best) {
      best = distance;
      suggestion = absl::StrCat("; did you mean ", name, "?");
    }
  }
  return absl::StrCat("expected one of ", absl::StrJoin(choices, ", "), suggestion);
}

}  // namespace simyard
