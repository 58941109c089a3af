// Choosing rows, and their order.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/results/sheet.h"

namespace simyard::client {

// Such as "load<=0.3", "size>1MiB" or "policy=apf,nearest". A row that lacks a metric meets no condition on it.
class Condition {
 public:
  static absl::StatusOr<Condition> Parse(std::string_view text, const Columns& columns);
  // The part of the text that names the field.
  static std::string_view NameIn(std::string_view text);

  const Field& field() const { return field_; }
  bool is_equality() const { return sign_ == "=" && choices_.size() == 1; }
  bool HoldsFor(const Row& row) const;

 private:
  struct Choice {
    std::string text;
    std::optional<long double> number;
  };

  Field field_;
  std::string sign_;
  std::vector<Choice> choices_;
};

bool AllHold(std::span<const Condition> conditions, const Row& row);

absl::StatusOr<Sheet> Filtered(Sheet sheet, std::vector<Condition> conditions);

// By each of `keys` in turn, which are NAME or NAME:desc. Rows that lack one come last, and ties keep their order.
absl::StatusOr<Sheet> Sorted(const Sheet& sheet, const Names& keys);

// The rows that no other matches in every aim and beats in one. Aims are NAME:min or NAME:max.
absl::StatusOr<Sheet> ParetoFront(const Sheet& sheet, const Names& aims);

}  // namespace simyard::client
