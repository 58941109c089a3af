#include "client/spec/check_rules.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "base/status.h"
#include "base/text.h"
#include "proto/quantity.h"
#include "sim/run.h"

namespace simyard::client {
namespace {

constexpr char kOthers[] = "others";

absl::Status ReadSetting(const YamlNode::Entry& setting, CheckRule& rule) {
  const std::string lower = absl::AsciiStrToLower(setting.value->ToString());
  std::string_view text = lower;
  if (setting.key == "better") {
    if (text != "lower" && text != "higher") return BadInput("better: expected lower or higher, not ", Quoted(text));
    rule.better = text == "lower" ? CheckRule::Better::kLower : CheckRule::Better::kHigher;
    return absl::OkStatus();
  }
  if (setting.key != "tolerance") {
    return BadInput("unknown key ", Quoted(setting.key), ": ",
                    ExpectedOneOf(std::vector<std::string>{"tolerance", "better"}, setting.key));
  }
  rule.in_percent = absl::ConsumeSuffix(&text, "%");
  rule.tolerance = ParseQuantity(absl::StripAsciiWhitespace(text), NO_UNIT).value_or(Decimal(-1)).ToDouble();
  if (rule.tolerance >= 0) return absl::OkStatus();
  return BadInput("tolerance: expected a share such as 2%, or a number in the metric's unit, not ", Quoted(lower));
}

absl::StatusOr<CheckRule> ParseRule(const YamlNode& node) {
  const std::string word = absl::AsciiStrToLower(node.text);
  if (word == "exact" || word == "ignore") return CheckRule{.ignored = word == "ignore"};
  if (node.entries.empty())
    return BadInput("expected exact, ignore, or a mapping such as {tolerance: 2%, better: lower}, not ",
                    Quoted(node.ToString()));
  CheckRule rule;
  for (const YamlNode::Entry& setting : node.entries) RETURN_IF_ERROR(ReadSetting(setting, rule));
  return rule;
}

}  // namespace

absl::StatusOr<CheckRules> CheckRules::Parse(const YamlNode* check, const std::string& engine) {
  CheckRules rules;
  const auto* const metrics = sim::MetricsSchema().FindFieldByName(engine);
  if (check == nullptr || metrics == nullptr) return rules;
  if (check->kind != YamlNode::Kind::kMapping)
    return BadInput(check->place, ": check: expected a mapping from metrics to rules, not ", Quoted(check->ToString()));
  std::vector<std::string> names = {kOthers};
  for (int i = 0; i < metrics->message_type()->field_count(); ++i)
    names.emplace_back(metrics->message_type()->field(i)->name());
  for (const YamlNode::Entry& entry : check->entries) {
    if (!std::ranges::contains(names, entry.key))
      return BadInput(entry.place, ": check: unknown metric ", Quoted(entry.key), ": ",
                      ExpectedOneOf(names, entry.key));
    ASSIGN_OR_RETURN(rules.rules_[entry.key],
                     At(absl::StrCat(entry.place, ": check.", entry.key), ParseRule(*entry.value)));
  }
  if (std::ranges::all_of(names, [&](const std::string& name) { return rules.For(name).ignored; }))
    return BadInput(check->place, ": check: every metric is ignored, so the check could never fail");
  return rules;
}

std::set<std::string> CheckRules::NamedMetrics() const {
  std::set<std::string> names;
  for (const auto& [name, rule] : rules_) {
    if (name != kOthers && !rule.ignored) names.insert(name);
  }
  return names;
}

CheckRule CheckRules::For(std::string_view metric) const {
  auto found = rules_.find(metric);
  if (found == rules_.end()) found = rules_.find(kOthers);
  return found == rules_.end() ? CheckRule() : found->second;
}

}  // namespace simyard::client
