#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "client/escape.h"
#include "client/results/formats.h"

namespace simyard::client {
namespace {

void AppendJsonObject(const char* name, const Values& values, const Names& only, std::string& out) {
  absl::StrAppend(&out, ", \"", name, "\": {");
  if (only.empty()) {
    for (const NamedValue& value : values) AppendJsonMember(value, out);
  }
  for (const std::string& metric : only) {
    if (const NamedValue* value = Find(values, metric)) AppendJsonMember(*value, out);
  }
  out += '}';
}

void AppendJsonRow(int64_t sweep, const Row& row, const View& view, std::string& out) {
  absl::StrAppend(&out, R"({"sweep": ")", sweep, "\"");
  if (view.of_points) absl::StrAppend(&out, R"(, "point": )", row.point());
  out += R"(, "name": )";
  AppendJsonText(row.label().name(), out);
  absl::StrAppend(&out, R"(, "state": ")", StateName(row), "\"");
  if (view.of_points) out += row.cached() ? R"(, "cached": true)" : R"(, "cached": false)";
  AppendJsonObject("params", row.label().params(), {}, out);
  AppendJsonObject("metrics", row.outcome().metrics(), view.metrics, out);
  if (row.state() == Row::FAILED || !row.outcome().error().empty())
    AppendJsonMember(Text(row.state() == Row::FAILED ? "error" : "note", row.outcome().error()), out);
  if (view.of_points && row.has_outcome()) {
    out += R"(, "host": {)";
    AppendJsonMember(Real("cpu_seconds", row.outcome().cpu_seconds()), out);
    AppendJsonMember(Real("wall_seconds", row.outcome().wall_seconds()), out);
    AppendJsonMember(Text("worker", row.outcome().worker()), out);
    out += '}';
  }
  out += '}';
}

void AppendCsvCells(const Values& values, const Names& names, std::string& out) {
  int next = 0;
  for (const std::string& name : names) {
    out += ',';
    const NamedValue* const value =
        next < values.size() && values[next].name() == name ? &values[next++] : Find(values, name);
    if (value != nullptr && value->has_text()) out += CsvText(value->text());
    if (value != nullptr && !value->has_text()) AppendExactText(*value, out);
  }
}

}  // namespace

void AppendJsonMember(const NamedValue& value, std::string& out) {
  if (!std::isfinite(value.real())) return;
  if (out.back() != '{') out += ", ";
  AppendJsonText(value.name(), out);
  out += ": ";
  value.has_text() ? AppendJsonText(value.text(), out) : AppendExactText(value, out);
}

absl::Status WriteCsv(int64_t sweep, const View& view, TextSink out) {
  ASSIGN_OR_RETURN(Columns columns, view.sheet.columns());
  if (!view.metrics.empty()) columns.metrics = view.metrics;
  const bool with_notes = view.has_notes || !view.of_points;
  std::string line = view.of_points ? "sweep,point,name,state,cached" : "sweep,name,state";
  for (const Names* names : {&columns.params, &columns.metrics}) {
    for (const std::string& name : *names) absl::StrAppend(&line, ",", CsvText(name));
  }
  out(absl::StrCat(line, view.of_points ? ",cpu_seconds" : "", ",error", with_notes ? ",note\n" : "\n"));
  return view.sheet.ForEach([&](const Row& row) {
    line.clear();
    absl::StrAppend(&line, sweep, ",");
    if (view.of_points) absl::StrAppend(&line, row.point(), ",");
    absl::StrAppend(&line, CsvText(row.label().name()), ",", StateName(row));
    if (view.of_points) line += row.cached() ? ",true" : ",false";
    AppendCsvCells(row.label().params(), columns.params, line);
    AppendCsvCells(row.outcome().metrics(), columns.metrics, line);
    if (view.of_points) line += ',';
    if (view.of_points && row.has_outcome()) AppendExactText(Real("", row.outcome().cpu_seconds()), line);
    const std::string remark = CsvText(row.outcome().error());
    absl::StrAppend(&line, ",", row.state() == Row::FAILED ? remark : "");
    if (with_notes) absl::StrAppend(&line, ",", row.state() == Row::FAILED ? "" : remark);
    out(line += '\n');
    return absl::OkStatus();
  });
}

absl::Status WriteJson(int64_t sweep, const View& view, bool as_lines, TextSink out) {
  bool first = true;
  std::string text;
  RETURN_IF_ERROR(view.sheet.ForEach([&](const Row& row) {
    text = as_lines ? "" : std::exchange(first, false) ? "[\n" : ",\n";
    AppendJsonRow(sweep, row, view, text);
    out(as_lines ? text += '\n' : text);
    return absl::OkStatus();
  }));
  if (!as_lines) out(first ? "[]\n" : "\n]\n");
  return absl::OkStatus();
}

}  // namespace simyard::client
