// Points and what is known of them as plain text, which `check`, `diff` and `reproduce` compare.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/messages.pb.h"

namespace simyard::client {

// The document's name, then the swept keys in alphabetical order: "curve noc.traffic.load=0.1 seed=2". On one printable
// line.
std::string PointText(std::string_view document, const Row& row);

// Lines of "  NAME VALUE", each name once.
using Facts = std::string;
void AddFact(const NamedValue& value, Facts& facts);
// Its metrics or, if it has not succeeded, its state and error.
Facts FactsOf(const Row& row);

struct Change {
  std::string name;
  // Empty where the fact is absent.
  std::string before;
  std::string after;

  // After less before, if both are numbers.
  std::optional<long double> Difference() const;
  // The name, the two values with as few digits as tell them apart, then the difference and its share of the first.
  std::vector<std::string> Cells() const;
  bool operator==(const Change&) const = default;
};

// In the order of `after`, followed by what only `before` has. Numbers that are written differently are equal.
std::vector<Change> ChangesBetween(std::string_view before, std::string_view after);

// Of a finite decimal number. Holds any 64-bit integer.
std::optional<long double> ParseNumber(std::string_view text);

}  // namespace simyard::client
