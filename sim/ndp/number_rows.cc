#include "sim/ndp/number_rows.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/text.h"

namespace simyard::sim::ndp {
namespace {

constexpr int kMostTitles = 20;

bool IsBlank(char c) { return c == ' ' || c == '\t'; }
bool IsDigits(std::string_view cell) { return !cell.empty() && std::ranges::all_of(cell, absl::ascii_isdigit); }

// A spreadsheet's errors start with # too.
bool IsComment(std::string_view text) {
  if (!text.starts_with('#')) return text.starts_with('%') || text.starts_with("//");
  return std::ranges::none_of(std::initializer_list<std::string_view>{"#N/A", "#DIV/0!", "#NAME?", "#REF!", "#VALUE!"},
                              [&](std::string_view error) { return text.starts_with(error); });
}

// A line that starts with a number is parted by what follows the number.
char MarkOf(std::string_view line) {
  if (const size_t after = line.find_first_not_of("0123456789.+-\" \t"); after != 0 && !line.starts_with('"')) {
    return after < line.size() && std::string_view(",;|").contains(line[after]) ? line[after] : 0;
  }
  for (const char mark : {';', '|', ','}) {
    if (line.contains(mark)) return mark;
  }
  return 0;
}

}  // namespace

void NumberRows::Split(std::string_view line) {
  cells_.clear();
  for (const char *at = line.begin(), *const end = line.end(); at != end;) {
    while (at != end && IsBlank(*at)) ++at;
    if (at == end || IsComment({at, end})) break;
    const char* const start = at;
    for (bool quoted = false; at != end && (quoted || (mark_ != 0 ? *at != mark_ : !IsBlank(*at))); ++at) {
      quoted ^= *at == '"';
    }
    const bool in_quotes = at - start >= 2 && *start == '"' && at[-1] == '"';
    cells_.push_back(absl::StripAsciiWhitespace({start + in_quotes, at - in_quotes}));
    if (at == end) break;
    ++at;
    if (at == end && mark_ != 0) cells_.emplace_back();
  }
  written_cells_ = cells_.size();
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

// A row with a damaged first cell must not pass for a title. pandas names columns 0, 1, ... after an empty cell.
bool NumberRows::IsRow() const {
  if (cells_[0].empty()) return !header_.empty();
  if (absl::ascii_isdigit(cells_[0][0]) || cells_[0][0] == '-' || cells_[0][0] == '+') return true;
  return (mark_ != 0 || cells_.size() == 2) && std::ranges::any_of(cells_, IsDigits);
}

bool NumberRows::FindFirstRow() {
  std::string last_comment;
  int titles = 0;
  for (std::string_view line; titles <= kMostTitles && lines_.Next(line);) {
    line = absl::StripAsciiWhitespace(line);
    if (absl::StartsWithIgnoreCase(line, "%%MatrixMarket")) banner_ = absl::AsciiStrToLower(line);
    if (IsComment(line)) last_comment = line.substr(1);
    mark_ = MarkOf(line);
    Split(line);
    if (cells_.empty()) continue;
    if (!IsRow()) {
      header_.assign(cells_.begin(), cells_.end());
      ++titles;
      continue;
    }
    most_cells_ = mark_ == 0 ? SIZE_MAX : std::max(written_cells_, header_.size());
    if (header_.empty()) {
      // SNAP puts its header in a comment.
      const size_t width = cells_.size();
      Split(last_comment);
      if (cells_.size() == width) header_.assign(cells_.begin(), cells_.end());
      Split(line);
    }
    return true;
  }
  if (titles > 1) {
    status_ =
        lines_.Error("no line so far starts with a number; expected whole numbers from 0, not ", Quoted(header_[0]));
  }
  return false;
}

bool NumberRows::Next() {
  if (most_cells_ == 0) return FindFirstRow();
  for (std::string_view line; lines_.Next(line);) {
    Split(line);
    if (cells_.empty()) continue;
    if (cells_.size() <= most_cells_) return true;
    status_ = lines_.Error("the row has more cells than the first; write numbers with no thousands separators");
    break;
  }
  return false;
}

absl::StatusOr<uint64_t> NumberRows::Number(size_t column) const {
  const std::string_view cell = column < cells_.size() ? cells_[column] : "";
  const std::string_view digits = cell.substr(cell.starts_with('+'));
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  const std::string_view rest(end, digits.end());
  if (error == std::errc() && (rest.empty() || rest == ".0" || rest == ".00")) return value;
  return lines_.Error("expected a whole number in column ", column + 1, ", not ",
                      cell.empty() ? "nothing" : Quoted(cell),
                      "; write it in plain digits, from 0 to 18446744073709551615");
}

std::optional<size_t> NumberRows::Column(std::initializer_list<std::string_view> names) const {
  for (size_t column = 0; column < header_.size(); ++column) {
    for (const std::string_view name : names) {
      if (absl::StartsWithIgnoreCase(header_[column], name)) return column;
    }
  }
  return std::nullopt;
}

}  // namespace simyard::sim::ndp
