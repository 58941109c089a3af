#include "proto/quantity.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "base/text.h"

namespace simyard {
namespace {

constexpr absl::int128 kDigitLimit = static_cast<__int128>(1'000'000'000'000'000'000) * 1'000'000'000'000'000'000;
constexpr int kExponentLimit = 200;

struct Multiple {
  Unit unit;
  std::string_view suffix;
  int power_of_ten;
  int power_of_two = 0;

  Decimal Size() const { return Decimal(absl::int128(1) << power_of_two, power_of_ten); }
};

// Ascending within each unit. Decimal multiples of bytes are left out, since people mean either size by "32KB".
constexpr Multiple kMultiples[] = {
    {BYTES, "B", 0},
    {BYTES, "KiB", 0, 10},
    {BYTES, "MiB", 0, 20},
    {BYTES, "GiB", 0, 30},
    {BYTES, "TiB", 0, 40},
    {HERTZ, "Hz", 0},
    {HERTZ, "kHz", 3},
    {HERTZ, "MHz", 6},
    {HERTZ, "GHz", 9},
    {PICOSECONDS, "ps", 0},
    {PICOSECONDS, "ns", 3},
    {PICOSECONDS, "us", 6},
    {PICOSECONDS, "ms", 9},
    {PICOSECONDS, "s", 12},
    {PICOJOULES, "fJ", -3},
    {PICOJOULES, "pJ", 0},
    {PICOJOULES, "nJ", 3},
    {PICOJOULES, "uJ", 6},
    {MILLIWATTS, "uW", -3},
    {MILLIWATTS, "mW", 0},
    {MILLIWATTS, "W", 3},
    {BITS_PER_SECOND, "b/s", 0},
    {BITS_PER_SECOND, "Mb/s", 6},
    {BITS_PER_SECOND, "Gb/s", 9},
    {BYTES_PER_SECOND, "B/s", 0},
    {BYTES_PER_SECOND, "MB/s", 6},
    {BYTES_PER_SECOND, "GB/s", 9},
    {MILLIAMPERES, "mA", 0},
    {MILLIAMPERES, "A", 3},
    {VOLTS, "mV", -3},
    {VOLTS, "V", 0},
};

bool Fits(absl::int128 digits) { return digits < kDigitLimit && digits > -kDigitLimit; }

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

// Takes the number at the start of `text`, and leaves what follows it.
absl::StatusOr<Decimal> TakeNumber(std::string_view& text) {
  const std::string_view whole_text = text;
  if (uint64_t value = 0; absl::StartsWithIgnoreCase(text, "0x") && absl::SimpleHexAtoi(text, &value)) {
    text = {};
    return Decimal(value);
  }
  const bool negative = absl::ConsumePrefix(&text, "-");
  if (!negative) absl::ConsumePrefix(&text, "+");
  const std::string_view whole = TakeDigits(text);
  const std::string_view fraction = absl::ConsumePrefix(&text, ".") ? TakeDigits(text) : "";
  if (whole.empty() && fraction.empty()) return BadInput("expected a finite number, not ", Quoted(whole_text));
  if (whole.size() > 1 && whole[0] == '0') {
    return BadInput(Quoted(whole_text),
                    " has a leading zero; write numbers without one, and without thousands separators");
  }
  if (text.starts_with(",")) {
    return BadInput(Quoted(whole_text), " has a comma; write a decimal point as '.', and no thousands separators");
  }
  int exponent = 0;
  if (absl::StartsWithIgnoreCase(text, "e") &&
      absl::SimpleAtoi(text.substr(1, text.find_first_not_of("+-0123456789", 1) - 1), &exponent)) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of("+-0123456789", 1)));
  }
  absl::int128 digits = 0;
  if (whole.size() + fraction.size() > 36 || exponent > kExponentLimit || exponent < -kExponentLimit ||
      !absl::SimpleAtoi(absl::StrCat(whole, fraction), &digits)) {
    return BadInput("expected a finite number of at most 36 digits, not ", Quoted(whole_text));
  }
  return Decimal(negative ? -digits : digits, exponent - static_cast<int>(fraction.size()));
}

// However a number that passes is written out again, its exponent is within kExponentLimit.
absl::StatusOr<Decimal> UnlessTiny(const Decimal& value, std::string_view text) {
  if (value == Decimal() || std::abs(value.ToDouble()) >= 1e-100) return value;
  return BadInput(Quoted(text), " is too small: expected 0, or at least 1e-100");
}

}  // namespace

Decimal::Decimal(absl::int128 digits, int exponent) : digits_(digits), exponent_(digits == 0 ? 0 : exponent) {
  for (; digits_ != 0 && digits_ % 10 == 0; ++exponent_) digits_ /= 10;
}

std::optional<absl::int128> Decimal::DigitsAt(int exponent) const {
  if (exponent > exponent_) return std::nullopt;
  absl::int128 digits = digits_;
  for (int i = exponent; i < exponent_ && Fits(digits); ++i) digits *= 10;
  return Fits(digits) ? std::optional(digits) : std::nullopt;
}

std::optional<Decimal> Decimal::Plus(const Decimal& other) const {
  const int exponent = std::min(exponent_, other.exponent_);
  const auto a = DigitsAt(exponent);
  const auto b = other.DigitsAt(exponent);
  if (!a || !b || !Fits(*a + *b)) return std::nullopt;
  return Decimal(*a + *b, exponent);
}

std::optional<Decimal> Decimal::Times(const Decimal& other) const {
  __int128 product = 0;
  if (__builtin_mul_overflow(static_cast<__int128>(digits_), static_cast<__int128>(other.digits_), &product) ||
      !Fits(product)) {
    return std::nullopt;
  }
  return Decimal(product, exponent_ + other.exponent_);
}

std::optional<absl::int128> Decimal::ToInteger() const { return DigitsAt(0); }

double Decimal::ToDouble() const {
  double value = 0;
  return absl::SimpleAtod(absl::StrCat(digits_, "e", exponent_), &value) ? value : 0;
}

std::string Decimal::ToString() const {
  if (std::abs(exponent_) > 24) return absl::StrCat(digits_, "e", exponent_);
  std::string text = absl::StrCat(digits_ < 0 ? -digits_ : digits_);
  if (exponent_ >= 0) {
    text.append(exponent_, '0');
  } else {
    text.insert(0, std::max(0, 1 - exponent_ - static_cast<int>(text.size())), '0');
    text.insert(text.size() + exponent_, ".");
  }
  return digits_ < 0 ? "-" + text : text;
}

std::partial_ordering Decimal::operator<=>(const Decimal& other) const {
  const auto difference = Plus(Decimal(-other.digits_, other.exponent_));
  return difference ? static_cast<__int128>(difference->digits_) <=> 0 : ToDouble() <=> other.ToDouble();
}

absl::StatusOr<Decimal> ParseQuantity(std::string_view text, Unit unit) {
  std::string_view rest = absl::StripAsciiWhitespace(text);
  ASSIGN_OR_RETURN(const Decimal number, TakeNumber(rest));
  rest = absl::StripAsciiWhitespace(rest);
  if (rest.empty() && (unit == NO_UNIT || unit == BYTES || number == Decimal())) return UnlessTiny(number, text);
  if (unit == NO_UNIT) return BadInput("expected a plain number with no unit, not ", Quoted(text));

  // Letter case tells bits from bytes, and milli from mega.
  const bool any_case = unit == BYTES || unit == HERTZ || unit == PICOSECONDS;
  std::vector<std::string> suffixes;
  for (const Multiple& multiple : kMultiples) {
    if (multiple.unit != unit) continue;
    if (any_case ? absl::EqualsIgnoreCase(rest, multiple.suffix) : rest == multiple.suffix) {
      if (const auto value = number.Times(multiple.Size())) return UnlessTiny(*value, text);
      return BadInput(Quoted(text), " has too many digits");
    }
    suffixes.emplace_back(multiple.suffix);
  }
  return BadInput(Quoted(text),
                  rest.empty() ? " needs a unit: " : " has the wrong unit: ", ExpectedOneOf(suffixes, rest));
}

std::string FormatQuantity(const Decimal& value, Unit unit) {
  std::string text = value.ToString();
  bool smallest = true;
  for (const Multiple& multiple : kMultiples) {
    if (multiple.unit != unit) continue;
    const absl::int128 size = absl::int128(1) << multiple.power_of_two;
    const auto whole = value.ToInteger();
    if (multiple.power_of_two > 0) {
      if (whole && *whole != 0 && *whole % size == 0) text = absl::StrCat(*whole / size, multiple.suffix);
    } else if (smallest || value >= multiple.Size()) {
      text = absl::StrCat(value.Times(Decimal(1, -multiple.power_of_ten))->ToString(), multiple.suffix);
    }
    smallest = false;
  }
  return text;
}

}  // namespace simyard
