// Judging a run against its baseline.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/compare/baseline.h"
#include "client/results/sheet.h"
#include "client/spec/plan.h"

namespace simyard::client {

struct Judgement {
  // From the best to the worst. Those from kChanged on fail the check.
  enum class Verdict { kSame, kWithinTolerance, kBetter, kChanged, kWorse, kNew, kMissing, kFailed };
  struct Move {
    Change change;
    Verdict verdict;
  };
  struct Point {
    std::string text;
    Verdict verdict = Verdict::kSame;
    std::vector<Move> moves;
    std::string error;
    double seconds = 0;

    bool passes() const { return verdict < Verdict::kChanged; }
  };

  // In the run's order, followed by those that only the baseline has.
  std::vector<Point> points;
  // The run's own figures.
  Baseline accepted;

  int64_t Count(Verdict verdict) const;
  int64_t Failures() const;
};

// `rows` are those of the plan's sweep.
absl::StatusOr<Judgement> Judge(const Plan& plan, const RowSource& rows, Baseline baseline);

}  // namespace simyard::client
