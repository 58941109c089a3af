#include "sim/common/table_reader.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "base/text.h"

namespace simyard::sim {
namespace {

constexpr std::string_view kSeparators = "\t;|, ";
constexpr int kMostLinesAboveHeader = 1000;

// Where commas do not split cells, a spreadsheet may have used one as its decimal mark.
std::optional<double> ParseReal(std::string_view text, char separator) {
  double value = 0;
  const bool read = absl::SimpleAtod(text, &value) ||
                    (separator != ',' && absl::SimpleAtod(absl::StrReplaceAll(text, {{",", "."}}), &value));
  return read && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

// "1,000" is a thousand or one, by the writer's country.
bool MayGroupThousands(std::string_view text, char mark) {
  const size_t at = text.rfind(mark);
  return at != std::string_view::npos && at > 0 && text.size() - at == 4 && absl::ascii_isdigit(text[at + 2]) &&
         text.find_first_not_of("+-0") < at && text.find_first_of("eE") == std::string_view::npos;
}

}  // namespace

TableReader::TableReader(std::istream& in, std::vector<Column> columns, Header header)
    : lines_(in), columns_(std::move(columns)), header_(header), positions_(columns_.size(), -1) {}

void TableReader::Split(std::string_view line) {
  cells_.clear();
  open_quote_ = false;
  const char* at = line.data();
  const char* const end = at + line.size();
  while (true) {
    while (at != end && *at == ' ') ++at;
    const char* const start = at;
    const bool quoted = at != end && *at == '"';
    for (; at != end && (open_quote_ || *at != separator_); ++at) open_quote_ ^= quoted && *at == '"';
    std::string_view cell = absl::StripAsciiWhitespace(std::string_view(start, at));
    if (quoted && cell.size() >= 2 && cell.back() == '"')
      cell = absl::StripAsciiWhitespace(cell.substr(1, cell.size() - 2));
    cells_.push_back(cell);
    if (at++ == end) return;
  }
}

bool TableReader::IsBlank() const { return std::ranges::all_of(cells_, &std::string_view::empty); }

bool TableReader::TakeAsHeader() {
  // A header may be commented out, as NumPy writes it.
  if (cells_[0].starts_with('#')) {
    cells_[0] = absl::StripAsciiWhitespace(cells_[0].substr(1));
    if (separator_ == ' ' && cells_[0].empty()) cells_.erase(cells_.begin());
  }
  absl::Status repeated;
  for (size_t i = 0; i < columns_.size(); ++i) {
    const auto named = [&](std::string_view cell) { return absl::EqualsIgnoreCase(cell, columns_[i].name); };
    const auto cell = std::ranges::find_if(cells_, named);
    positions_[i] = cell == cells_.end() ? -1 : static_cast<int>(cell - cells_.begin());
    if (positions_[i] < 0 && columns_[i].required) return false;
    if (std::ranges::count_if(cells_, named) > 1)
      repeated = lines_.Error("the header has ", columns_[i].name, " twice");
  }
  status_ = repeated;
  return true;
}

bool TableReader::TakeAsFirstRow() {
  if (header_ == Header::kRequired ||
      std::cmp_not_equal(cells_.size(), std::ranges::count(columns_, true, &Column::required)) ||
      !std::ranges::all_of(cells_, [&](std::string_view cell) { return ParseReal(cell, separator_).has_value(); })) {
    return false;
  }
  int next = 0;
  for (size_t i = 0; i < columns_.size(); ++i) positions_[i] = columns_[i].required ? next++ : -1;
  first_row_waits_ = true;
  return true;
}

bool TableReader::FindHeader() {
  std::string first_line;
  for (std::string_view line; lines_.line_number() < kMostLinesAboveHeader && lines_.Next(line);) {
    for (const char separator : kSeparators) {
      separator_ = separator;
      Split(line);
      if (TakeAsFirstRow() || TakeAsHeader()) {
        width_ = cells_.size();
        return status_.ok();
      }
    }
    if (first_line.empty()) first_line = absl::StripAsciiWhitespace(line);
    // Passing over a row of numbers as if it were a title would lose data.
    if (header_ == Header::kOptional && line.find_first_of("0123456789") != std::string_view::npos &&
        line.find_first_not_of("0123456789+-.eE\t;|, \"") == std::string_view::npos) {
      break;
    }
  }
  std::string names;
  for (const Column& column : columns_) {
    if (column.required) absl::StrAppend(&names, names.empty() ? "" : ",", column.name);
  }
  status_ = BadInput("expected a header with the columns ", names, ", but the file ",
                     first_line.empty() ? "is empty" : absl::StrCat("starts with ", Quoted(first_line)));
  return false;
}

// A whole row whose first cell is a word such as #N/A or #label is data. One with "# " before it, or "#" before a
// number of ours, has been commented out.
bool TableReader::IsComment(std::string_view line) const {
  line = absl::StripLeadingAsciiWhitespace(line);
  if (!line.starts_with('#')) return false;
  return line.starts_with("# ") || cells_.size() != width_ ||
         (std::ranges::contains(positions_, 0) && ParseReal(cells_[0].substr(1), separator_));
}

bool TableReader::NextCells() {
  std::string_view line;
  do {
    if (!lines_.Next(line)) return false;
    Split(line);
  } while (IsComment(line));
  if (!open_quote_) return true;

  // A quoted cell may span lines.
  const int64_t first = lines_.line_number();
  joined_lines_ = line;
  while (open_quote_ && joined_lines_.size() < LineReader::kLongestLine && lines_.Next(line)) {
    absl::StrAppend(&joined_lines_, " ", line);
    if (std::ranges::count(line, '"') % 2 == 1 || line.contains(absl::StrCat("\"", std::string_view(&separator_, 1)))) {
      Split(joined_lines_);
    }
  }
  if (open_quote_) status_ = BadInput("line ", first, ": a quote is never closed");
  return !open_quote_;
}

bool TableReader::NextRow() {
  if (!status_.ok() || (separator_ == 0 && !FindHeader())) return false;
  if (std::exchange(first_row_waits_, false)) return true;
  do {
    if (!NextCells()) return false;
  } while (IsBlank());
  while (cells_.size() > width_ && cells_.back().empty()) cells_.pop_back();
  if (cells_.size() > width_) {
    status_ = lines_.Error("the row has ", cells_.size(), " cells and the table ", width_,
                           " columns; write numbers with a decimal point and no thousands separators");
  }
  return status_.ok();
}

std::string_view TableReader::Text(int column) const {
  const auto position = static_cast<size_t>(positions_[column]);
  return position < cells_.size() ? cells_[position] : "";
}

absl::StatusOr<int64_t> TableReader::Integer(int column, int64_t min, int64_t max) const {
  const std::string_view text = Text(column);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  bool whole = error == std::errc() && end == text.data() + text.size();
  if (!whole && !MayGroupThousands(text, '.') && !MayGroupThousands(text, ',')) {
    const std::optional<double> real = ParseReal(text, separator_);
    whole = real && std::abs(*real) <= 0x1p53 && *real == std::floor(*real);
    if (whole) value = static_cast<int64_t>(*real);
  }
  if (whole && value >= min && value <= max) return value;
  return lines_.Error(columns_[column].name, ": expected a whole number from ", min, " to ", max,
                      whole || text.empty() ? "" : " in plain digits", ", not ",
                      text.empty() ? "an empty cell" : Quoted(text));
}

absl::StatusOr<double> TableReader::Real(int column) const {
  const std::string_view text = Text(column);
  if (MayGroupThousands(text, ',')) {
    return lines_.Error(columns_[column].name, ": the comma in ", Quoted(text), " is ambiguous; write a decimal point");
  }
  if (const std::optional<double> value = ParseReal(text, separator_)) return *value;
  return lines_.Error(columns_[column].name, ": expected a finite number, not ",
                      text.empty() ? "an empty cell" : Quoted(text));
}

}  // namespace simyard::sim
