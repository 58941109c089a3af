#include "client/compare/diff.h"

#include <algorithm>
#include <map>

#include "base/status.h"
#include "client/compare/facts.h"
#include "client/escape.h"
#include "client/spec/resolved.h"

namespace simyard::client {
namespace {

struct Side {
  std::string point;
  std::string state;
  Facts facts;
  Task task;
};

absl::StatusOr<Facts> SpecFacts(const Task& task) {
  ASSIGN_OR_RETURN(const auto keys, ResolvedKeys(task.spec()));
  Facts facts;
  for (const NamedValue& key : keys) AddFact(key, facts);
  return facts;
}

absl::StatusOr<std::vector<Change>> Causes(const Task& before, const Task& after) {
  std::vector<Change> causes;
  if (before.spec() != after.spec()) {
    ASSIGN_OR_RETURN(const Facts first, SpecFacts(before));
    ASSIGN_OR_RETURN(const Facts second, SpecFacts(after));
    causes = ChangesBetween(first, second);
  }
  if (before.fingerprint() != after.fingerprint())
    causes.push_back({"fingerprint", before.fingerprint(), after.fingerprint()});
  return causes;
}

class Printer {
 public:
  Printer(Format format, TextSink out) : format_(format), out_(out) {
    if (format == Format::kCsv) out("point,name,before,after\n");
  }

  void Add(const std::string& point, std::vector<Change> causes, const std::vector<Change>& effects) {
    if (const std::optional<Markup> markup = MarkupOf(format_)) {
      // A change of one key usually holds for every point, and is said once.
      if (causes != last_causes_)
        AddTable(causes.empty() ? "the specs are the same, from the next point on" : "specs, from the next point on",
                 "key", last_causes_ = causes, *markup);
      if (!effects.empty()) AddTable(point, "metric", effects, *markup);
      return;
    }
    causes.append_range(effects);
    for (const Change& change : causes) format_ == Format::kCsv ? AddCsv(point, change) : AddJson(point, change);
  }

  // A point that only one side has.
  void AddLoner(const std::string& point, const Change& state) {
    Add(point, MarkupOf(format_) ? last_causes_ : std::vector<Change>(), {state});
  }

  void Finish() {
    if (format_ == Format::kJson) out_(first_ ? "[]\n" : "\n]\n");
  }

 private:
  void AddTable(const std::string& title, const std::string& heading, const std::vector<Change>& changes,
                Markup markup) {
    Table table({heading, "before", "after", "change", "relative"});
    for (const Change& change : changes) table.Add(change.Cells());
    out_(absl::StrCat(std::exchange(first_, false) ? "" : "\n", table.ToString(markup, title)));
  }

  void AddCsv(const std::string& point, const Change& change) {
    const auto cell = [](const std::string& value) { return ParseNumber(value) ? value : CsvText(value); };
    out_(absl::StrCat(CsvText(point), ",", CsvText(change.name), ",", cell(change.before), ",", cell(change.after),
                      "\n"));
  }

  void AddJson(const std::string& point, const Change& change) {
    const auto value = [](const std::string& text) {
      if (text.empty()) return std::string("null");
      return text.starts_with('"') || text == "true" || text == "false" || ParseNumber(text) ? text : JsonText(text);
    };
    const bool as_lines = format_ == Format::kJsonLines;
    out_(absl::StrCat(as_lines                       ? ""
                      : std::exchange(first_, false) ? "[\n"
                                                     : ",\n",
                      R"({"point": )", JsonText(point), R"(, "name": )", JsonText(change.name), R"(, "before": )",
                      value(change.before), R"(, "after": )", value(change.after), as_lines ? "}\n" : "}"));
  }

  Format format_;
  TextSink out_;
  bool first_ = true;
  std::vector<Change> last_causes_;
};

}  // namespace

absl::StatusOr<DiffCounts> WriteDiff(const Sheet& before, const Sheet& after, const Names& metrics, Format format,
                                     TextSink out) {
  ASSIGN_OR_RETURN(Columns first, before.columns());
  ASSIGN_OR_RETURN(Columns second, after.columns());
  Names compared = {"state"};
  for (const std::string& typed : metrics) {
    ASSIGN_OR_RETURN(compared.emplace_back(), At("--metrics", second.MetricNamed(typed)));
  }
  const bool one_point = first.rows == 1 && second.rows == 1;
  const auto match_of = [&](const Row& row) {
    const std::string& name = row.label().name();
    const std::string& build = row.task().fingerprint();
    const bool shared = first.words["name"].contains(name) && second.words["name"].contains(name);
    return one_point ? "" : PointText(shared ? name : build.substr(0, build.find('-')), row);
  };

  // Documents may share a name, and then their points are paired in order.
  std::multimap<std::string, Side> old;
  RETURN_IF_ERROR(before.ForEach([&](const Row& row) {
    old.emplace(match_of(row), Side{PointText(row.label().name(), row), StateName(row), FactsOf(row), row.task()});
    return absl::OkStatus();
  }));
  DiffCounts counts;
  Printer printer(format, out);
  RETURN_IF_ERROR(after.ForEach([&](const Row& row) {
    const std::string point = PointText(row.label().name(), row);
    const auto [match, last] = old.equal_range(match_of(row));
    if (match == last) {
      ++counts.only_after;
      printer.AddLoner(point, {"state", "", StateName(row)});
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(auto causes, Causes(match->second.task, row.task()));
    std::vector<Change> effects = ChangesBetween(match->second.facts, FactsOf(row));
    if (!metrics.empty())
      std::erase_if(effects, [&](const Change& change) { return !std::ranges::contains(compared, change.name); });
    ++(effects.empty() ? counts.same : counts.changed);
    printer.Add(one_point ? absl::StrCat(match->second.point, " to ", point) : point, std::move(causes), effects);
    old.erase(match);
    return absl::OkStatus();
  }));
  for (const auto& [match, side] : old) printer.AddLoner(side.point, {"state", side.state, ""});
  counts.only_before = std::ssize(old);
  printer.Finish();
  return counts;
}

}  // namespace simyard::client
