#include "client/compare/facts.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/text.h"
#include "client/escape.h"
#include "client/results/row.h"

namespace simyard::client {
namespace {

constexpr int kFewestDigits = 6;

// Quoted, unless it is one plain word.
std::string Word(std::string_view text) {
  const bool plain =
      std::ranges::all_of(text, [](char c) { return absl::ascii_isalnum(c) || std::string_view("_.+-/").contains(c); });
  if (plain && !text.empty()) return std::string(text);
  const bool readable = Printable(ValidUtf8(text)) == text && text.find_first_of("\"\\") == std::string_view::npos;
  return readable ? absl::StrCat("\"", text, "\"") : JsonText(text);
}

std::pair<std::string_view, std::string_view> NameAndValue(std::string_view line) {
  return absl::StrSplit(line.substr(2), absl::MaxSplits(' ', 1));
}

bool IsWhole(std::string_view number) { return number.find_first_not_of("-0123456789") == std::string_view::npos; }

// To so many digits, but keeping all that come before the point.
std::string Rounded(double number, int digits) {
  const int whole_digits = static_cast<int>(std::log10(std::abs(number) + 1)) + 1;
  char text[400];
  return {text,
          std::to_chars(text, std::end(text), number, std::chars_format::general, std::max(digits, whole_digits)).ptr};
}

}  // namespace

std::string PointText(std::string_view document, const Row& row) {
  std::map<std::string_view, const NamedValue*> params;
  for (const NamedValue& param : row.label().params()) params[param.name()] = &param;
  std::string text = Word(document);
  for (const auto& [key, param] : params) absl::StrAppend(&text, " ", Word(key), "=", Word(ExactText(*param)));
  return text;
}

void AddFact(const NamedValue& value, Facts& facts) {
  absl::StrAppend(&facts, "  ", Word(value.name()), " ");
  if (value.has_text()) {
    facts += ParseNumber(value.text()) ? JsonText(value.text()) : Word(value.text());
  } else {
    AppendExactText(value, facts);
  }
  facts += '\n';
}

Facts FactsOf(const Row& row) {
  Facts facts;
  if (row.state() != Row::SUCCEEDED) AddFact(Text("state", StateName(row)), facts);
  if (row.state() == Row::FAILED) AddFact(Text("error", row.outcome().error()), facts);
  for (const NamedValue& value : row.outcome().metrics()) AddFact(value, facts);
  return facts;
}

std::optional<long double> ParseNumber(std::string_view text) {
  const auto parse = [&](auto number) -> std::optional<long double> {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
    return number;
  };
  return parse(int64_t{}).or_else([&] { return parse(uint64_t{}); }).or_else([&] { return parse(double{}); });
}

std::optional<long double> Change::Difference() const {
  const auto first = ParseNumber(before);
  const auto second = ParseNumber(after);
  return first && second ? std::optional(*second - *first) : std::nullopt;
}

std::vector<std::string> Change::Cells() const {
  const std::optional<long double> difference = Difference();
  if (!difference) return {name, before.empty() ? "-" : before, after.empty() ? "-" : after, "", ""};
  const long double first = *ParseNumber(before);
  const int digits = std::clamp(
      static_cast<int>(std::log10(std::abs(static_cast<double>(first / *difference)) + 1)) + 3, kFewestDigits, 17);
  const auto shown = [&](const std::string& text) {
    return IsWhole(text) ? text : Rounded(*ParseNumber(text), digits);
  };
  const char* const sign = *difference > 0 ? "+" : "";
  return {name, shown(before), shown(after), sign + Rounded(*difference, 4),
          first == 0 ? "" : sign + Rounded(100 * *difference / std::abs(first), 3) + "%"};
}

std::vector<Change> ChangesBetween(std::string_view before, std::string_view after) {
  std::vector<Change> changes;
  if (before == after) return changes;
  std::map<std::string_view, std::string_view> old;
  for (const std::string_view line : absl::StrSplit(before, '\n', absl::SkipEmpty())) old.insert(NameAndValue(line));
  for (const std::string_view line : absl::StrSplit(after, '\n', absl::SkipEmpty())) {
    const auto [name, value] = NameAndValue(line);
    const auto was = old.extract(name);
    if (was && was.mapped() == value) continue;
    Change change{std::string(name), std::string(was ? was.mapped() : ""), std::string(value)};
    if (change.Difference() != 0) changes.push_back(std::move(change));
  }
  for (const auto& [name, value] : old) changes.push_back({std::string(name), std::string(value), ""});
  return changes;
}

}  // namespace simyard::client
