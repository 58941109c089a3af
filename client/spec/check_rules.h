#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/spec/yaml.h"

namespace simyard::client {

// How far a metric may move before `simyard check` fails.
struct CheckRule {
  enum class Better { kNeither, kLower, kHigher };

  bool ignored = false;
  double tolerance = 0;
  bool in_percent = false;  // Of the baseline's value. Otherwise in the metric's unit.
  Better better = Better::kNeither;
};

// The `check` of a document.
class CheckRules {
 public:
  // `check` may be null, which makes every metric exact.
  static absl::StatusOr<CheckRules> Parse(const YamlNode* check, const std::string& engine);

  CheckRule For(std::string_view metric) const;
  // Those that have a rule of their own, other than to be ignored.
  std::set<std::string> NamedMetrics() const;

 private:
  std::map<std::string, CheckRule, std::less<>> rules_;
};

}  // namespace simyard::client
