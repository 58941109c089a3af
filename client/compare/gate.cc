#include "client/compare/gate.h"

#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "base/text.h"

namespace simyard::client {
namespace {

using Verdict = Judgement::Verdict;

Verdict VerdictOn(const Change& change, const CheckRule& rule) {
  if (change.before.empty()) return Verdict::kNew;
  if (change.after.empty()) return Verdict::kMissing;
  const std::optional<long double> difference = change.Difference();
  if (difference) {
    const long double allowed = rule.tolerance * (rule.in_percent ? std::abs(*ParseNumber(change.before)) / 100 : 1);
    if (std::abs(*difference) <= allowed) return Verdict::kWithinTolerance;
  }
  if (rule.better == CheckRule::Better::kNeither) return Verdict::kChanged;
  const bool rose = difference ? *difference > 0 : change.after == "true";
  return rose == (rule.better == CheckRule::Better::kHigher) ? Verdict::kBetter : Verdict::kWorse;
}

void AddMoves(const Facts& before, const Facts& after, const CheckRules& rules, Judgement::Point& point) {
  for (Change& change : ChangesBetween(before, after)) {
    const CheckRule rule = rules.For(change.name);
    if (rule.ignored) continue;
    const Verdict verdict = VerdictOn(change, rule);
    // A point is not itself new or missing because one of its metrics is.
    point.verdict = std::max(point.verdict, verdict > Verdict::kWorse ? Verdict::kChanged : verdict);
    point.moves.push_back({std::move(change), verdict});
  }
}

}  // namespace

int64_t Judgement::Count(Verdict verdict) const { return std::ranges::count(points, verdict, &Point::verdict); }
int64_t Judgement::Failures() const { return std::ranges::count(points, false, &Point::passes); }

absl::StatusOr<Judgement> Judge(const Plan& plan, const RowSource& rows, Baseline baseline) {
  Judgement judgement;
  auto document = plan.documents.begin();
  int64_t seen = 0;
  std::set<std::string> unmet = document->rules.NamedMetrics();
  RETURN_IF_ERROR(rows([&](const Row& row) {
    if (seen++ == document->points) {
      seen = 1;
      if (++document == plan.documents.end()) return absl::DataLossError("the sweep has more points than its spec");
      unmet = document->rules.NamedMetrics();
    }
    Judgement::Point& point = judgement.points.emplace_back();
    point.text = PointText(document->identity, row);
    point.seconds = row.outcome().wall_seconds();
    const auto [now, added] = judgement.accepted.try_emplace(point.text);
    if (!added) return BadInput("two documents have the point ", point.text, "; give each a name of its own");
    for (const NamedValue& metric : row.outcome().metrics()) {
      unmet.erase(metric.name());
      if (!document->rules.For(metric.name()).ignored) AddFact(metric, now->second);
    }
    const auto before = baseline.extract(point.text);
    if (row.state() != Row::SUCCEEDED) {
      point.verdict = Verdict::kFailed;
      point.error = row.state() == Row::FAILED ? row.outcome().error() : StateName(row);
    } else if (now->second.empty()) {
      return BadInput("the point ", point.text, " has none of the metrics that `check` names, so it could never fail");
    } else if (before) {
      AddMoves(before.mapped(), now->second, document->rules, point);
    } else {
      point.verdict = Verdict::kNew;
    }
    // The check fails anyway if a point has failed, or has lost a metric.
    if (point.verdict == Verdict::kFailed) unmet.clear();
    for (const Judgement::Move& move : point.moves) unmet.erase(move.change.name);
    if (seen == document->points && !unmet.empty()) {
      return BadInput("check: no point of ", Quoted(document->identity), " has the metric ", *unmet.begin(),
                      ", so its rule could never fail");
    }
    return absl::OkStatus();
  }));
  for (const auto& [text, facts] : baseline) judgement.points.push_back({.text = text, .verdict = Verdict::kMissing});
  return judgement;
}

}  // namespace simyard::client
