#include "client/compare/gate_reports.h"

#include <algorithm>
#include <ranges>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/text.h"
#include "client/escape.h"

namespace simyard::client {
namespace {

using Verdict = Judgement::Verdict;

constexpr const char* kVerdicts[] = {"same", "within tolerance", "better", "changed", "worse",
                                     "new",  "missing",          "failed"};
constexpr size_t kMostPointsShown = 50;

std::string NameOf(Verdict verdict) { return kVerdicts[static_cast<int>(verdict)]; }

std::string Reason(const Judgement::Point& point) {
  if (point.verdict == Verdict::kNew) return "the baseline does not have this point";
  if (point.verdict == Verdict::kMissing) return "the baseline has this point, and the suite does not";
  return point.error;
}

std::string Detail(const Judgement::Point& point, Markup markup, const std::string& title) {
  if (point.moves.empty()) {
    if (markup == Markup::kMarkdown)
      return absl::StrCat("### ", MarkdownText(title), "\n\n> ", MarkdownText(Reason(point)), "\n");
    return Printable(absl::StrCat(title, title.empty() ? "" : "\n", Reason(point), "\n"), /*keep_lines=*/true);
  }
  Table table({"metric", "baseline", "now", "change", "relative", "verdict"});
  for (const auto& [change, verdict] : point.moves) {
    Names cells = change.Cells();
    cells.push_back(NameOf(verdict));
    table.Add(std::move(cells));
  }
  return table.ToString(markup, title);
}

}  // namespace

std::string CountsText(const Judgement& judgement) {
  Names counts;
  for (const auto& [verdict, name] : std::views::enumerate(kVerdicts)) {
    if (const int64_t count = judgement.Count(static_cast<Verdict>(verdict)); count > 0)
      counts.push_back(absl::StrCat(count, " ", name));
  }
  return absl::StrCat(Counted(std::ssize(judgement.points), "point"), ": ", absl::StrJoin(counts, ", "));
}

std::string MovesText(const Judgement& judgement, Markup markup) {
  std::vector<const Judgement::Point*> moved;
  for (const Judgement::Point& point : judgement.points) {
    if (point.verdict != Verdict::kSame) moved.push_back(&point);
  }
  std::ranges::stable_sort(moved, std::greater(), &Judgement::Point::verdict);
  std::string text;
  for (const Judgement::Point* point : moved | std::views::take(kMostPointsShown))
    absl::StrAppend(&text, Detail(*point, markup, absl::StrCat(NameOf(point->verdict), ": ", point->text)), "\n");
  if (moved.size() > kMostPointsShown)
    absl::StrAppend(&text, "And ", moved.size() - kMostPointsShown, " more; the JUnit report has them all.\n\n");
  return text;
}

std::string MarkdownReport(const std::string& suite, const absl::StatusOr<Judgement>& judgement, bool accepted) {
  const std::string title = absl::StrCat("## Check of ", MarkdownText(suite), ": ");
  if (!judgement.ok()) return absl::StrCat(title, "not made\n\n> ", MarkdownText(judgement.status().message()), "\n");
  return absl::StrCat(title,
                      accepted                    ? "accepted"
                      : judgement->Failures() > 0 ? "failed"
                                                  : "passed",
                      "\n\n", CountsText(*judgement), ".\n\n", MovesText(*judgement, Markup::kMarkdown));
}

std::string JunitReport(const std::string& suite, const absl::StatusOr<Judgement>& judgement, bool accepted) {
  const std::string name = XmlText(suite);
  std::string cases;
  int64_t failures = 0;
  const auto add = [&](const std::string& test, double seconds, const std::string& content) {
    absl::StrAppendFormat(&cases, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">%s</testcase>\n", name,
                          XmlText(test), seconds, content);
  };
  if (!judgement.ok()) {
    add("check", 0, absl::StrCat("<error message=\"", XmlText(judgement.status().message()), "\"/>"));
  }
  for (const Judgement::Point& point :
       judgement.ok() ? std::span(judgement->points) : std::span<const Judgement::Point>()) {
    const std::string detail = point.verdict == Verdict::kSame ? "" : XmlText(Detail(point, Markup::kPlain, ""));
    const bool fails = !accepted && !point.passes();
    failures += fails;
    add(point.text, point.seconds,
        fails            ? absl::StrCat("<failure message=\"", NameOf(point.verdict), "\">", detail, "</failure>")
        : detail.empty() ? ""
                         : absl::StrCat("<system-out>", detail, "</system-out>"));
  }
  const std::string counts = absl::StrFormat(R"(name="%s" tests="%d" failures="%d" errors="%d")", name,
                                             judgement.ok() ? judgement->points.size() : 1, failures, !judgement.ok());
  return absl::StrCat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites ", counts, ">\n  <testsuite ", counts,
                      ">\n", cases, "  </testsuite>\n</testsuites>\n");
}

}  // namespace simyard::client
