// Numbers as users write them, held exactly, so that a range steps through the values that a typed list would give.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/numeric/int128.h"
#include "absl/status/statusor.h"
#include "proto/options.pb.h"

namespace simyard {

// digits * 10^exponent. Arithmetic gives nullopt where the exact result has more than 36 digits.
class Decimal {
 public:
  Decimal() = default;
  explicit Decimal(absl::int128 digits, int exponent = 0);

  std::optional<Decimal> Plus(const Decimal& other) const;
  std::optional<Decimal> Times(const Decimal& other) const;
  std::optional<absl::int128> ToInteger() const;
  double ToDouble() const;
  std::string ToString() const;

  bool operator==(const Decimal&) const = default;
  std::partial_ordering operator<=>(const Decimal& other) const;

 private:
  std::optional<absl::int128> DigitsAt(int exponent) const;

  absl::int128 digits_ = 0;  // Never ends in a zero, unless it is zero.
  int exponent_ = 0;
};

// Reads text like "0.05", "1e6", "0x40" or "13.75ns" as a number of `unit`s.
absl::StatusOr<Decimal> ParseQuantity(std::string_view text, Unit unit);

// Writes a number of `unit`s in the multiple that reads best. ParseQuantity reads it back exactly.
std::string FormatQuantity(const Decimal& value, Unit unit);

}  // namespace simyard
