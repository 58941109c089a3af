#include "client/row_formats.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "base/text.h"
#include "client/table.h"
#include "nlohmann/json.hpp"
#include "proto/options.pb.h"
#include "sim/run.h"

namespace simyard::client {
namespace {

using Values = google::protobuf::RepeatedPtrField<NamedValue>;
using Names = std::vector<std::string>;

std::string ExactText(double value) {
  char digits[32];
  return {digits, std::to_chars(digits, std::end(digits), value).ptr};
}

const NamedValue* Find(const Values& values, const std::string& name) {
  const auto found = std::ranges::find(values, name, &NamedValue::name);
  return found == values.end() ? nullptr : &*found;
}

// Adds the names that are new, each after the one that it follows in `values`.
void MergeNames(const Values& values, Names& names) {
  auto next = names.begin();
  for (const NamedValue& value : values) {
    const auto known = next != names.end() && *next == value.name() ? next : std::ranges::find(names, value.name());
    next = (known != names.end() ? known : names.insert(&value == &values[0] ? names.end() : next, value.name())) + 1;
  }
}

struct Columns {
  Names params;
  Names metrics;

  void Add(const Row& row) {
    MergeNames(row.label().params(), params);
    MergeNames(row.outcome().metrics(), metrics);
  }
};

// JSON

std::string JsonText(const std::string& text) {
  const bool plain = std::ranges::all_of(text, [](char c) { return absl::ascii_isprint(c) && c != '"' && c != '\\'; });
  return plain ? absl::StrCat("\"", text, "\"")
               : nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace);
}

void AppendJsonObject(const Values& values, const Names& only, std::string& out) {
  out += '{';
  for (const NamedValue& value : values) {
    if ((!only.empty() && !std::ranges::contains(only, value.name())) || !std::isfinite(value.real())) continue;
    absl::StrAppend(&out, out.back() == '{' ? "" : ", ", JsonText(value.name()), ": ",
                    value.has_text() ? JsonText(value.text()) : client::ExactText(value));
  }
  out += '}';
}

std::string JsonRow(int64_t sweep, const Row& row, const Names& metrics) {
  std::string out = absl::StrCat(R"({"sweep": ")", sweep, R"(", "point": )", row.point(), R"(, "name": )",
                                 JsonText(row.label().name()), R"(, "state": ")", StateName(row), R"(", "cached": )",
                                 row.cached() ? "true" : "false", R"(, "params": )");
  AppendJsonObject(row.label().params(), {}, out);
  out += R"(, "metrics": )";
  AppendJsonObject(row.outcome().metrics(), metrics, out);
  if (row.state() == Row::FAILED) absl::StrAppend(&out, R"(, "error": )", JsonText(row.outcome().error()));
  if (row.has_outcome()) {
    absl::StrAppend(&out, R"(, "host": {"cpu_seconds": )", ExactText(row.outcome().cpu_seconds()),
                    R"(, "wall_seconds": )", ExactText(row.outcome().wall_seconds()), R"(, "worker": )",
                    JsonText(row.outcome().worker()), "}");
  }
  return out += '}';
}

// CSV

// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
std::string CsvText(std::string_view raw) {
  std::string text = Printable(raw, /*keep_lines=*/true);
  if (absl::StripLeadingAsciiWhitespace(text).find_first_of("=+-@") == 0) text.insert(0, "'");
  return text.find_first_of(",;\"\n") == std::string::npos
             ? text
             : absl::StrCat("\"", absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"");
}

void AppendCsvCells(const Values& values, const Names& names, std::string& out) {
  int next = 0;
  for (const std::string& name : names) {
    out += ',';
    const NamedValue* const value =
        next < values.size() && values[next].name() == name ? &values[next++] : Find(values, name);
    if (value != nullptr) out += value->has_text() ? CsvText(value->text()) : client::ExactText(*value);
  }
}

absl::Status WriteCsv(int64_t sweep, RowSource rows, const Columns& columns, TextSink out) {
  std::string line = "sweep,point,name,state,cached";
  for (const Names* names : {&columns.params, &columns.metrics}) {
    for (const std::string& name : *names) absl::StrAppend(&line, ",", CsvText(name));
  }
  out(line + ",cpu_seconds,error\n");
  return rows([&](const Row& row) {
    line = absl::StrCat(sweep, ",", row.point(), ",", CsvText(row.label().name()), ",", StateName(row),
                        row.cached() ? ",true" : ",false");
    AppendCsvCells(row.label().params(), columns.params, line);
    AppendCsvCells(row.outcome().metrics(), columns.metrics, line);
    absl::StrAppend(&line, ",", row.has_outcome() ? ExactText(row.outcome().cpu_seconds()) : "", ",",
                    CsvText(row.outcome().error()), "\n");
    out(line);
    return absl::OkStatus();
  });
}

// Tables

std::set<std::string> SchemaMetrics(bool only_headlines) {
  std::set<std::string> names;
  for (int engine = 0; engine < sim::MetricsSchema().field_count(); ++engine) {
    const auto& metrics = *sim::MetricsSchema().field(engine)->message_type();
    for (int i = 0; i < metrics.field_count(); ++i) {
      if (!only_headlines || metrics.field(i)->options().GetExtension(metric).headline())
        names.emplace(metrics.field(i)->name());
    }
  }
  return names;
}

// The fewest trailing parts of a key that tell it from the others.
std::string ShortKey(const std::string& key, const Names& keys) {
  for (size_t dot = key.rfind('.'); dot != std::string::npos && dot > 0; dot = key.rfind('.', dot - 1)) {
    const std::string_view tail = std::string_view(key).substr(dot);
    const bool taken = std::ranges::any_of(
        keys, [&](const std::string& other) { return other != key && ("." + other).ends_with(tail); });
    if (!taken && !absl::ascii_isdigit(tail[1])) return std::string(tail.substr(1));
  }
  return key;
}

// Enough for four digits of the column's largest value.
int DecimalsFor(double largest) {
  int decimals = 0;
  for (; largest > 0 && largest < 1000; ++decimals) largest *= 10;
  return decimals;
}

std::string RoughText(const NamedValue* value, double largest) {
  if (value == nullptr) return "-";
  if (value->has_flag()) return value->flag() ? "yes" : "no";
  if (!value->has_real()) return client::ExactText(*value);
  const int decimals = DecimalsFor(largest);
  const bool lost = decimals > 7 || (value->real() != 0 && DecimalsFor(std::abs(value->real())) > decimals + 2);
  return lost ? absl::StrFormat("%.3g", value->real()) : absl::StrFormat("%.*f", decimals, value->real());
}

std::string StateAndError(const Row& row) {
  return row.state() == Row::FAILED ? "failed: " + row.outcome().error() : StateName(row);
}

// One point alone has room for all of its metrics.
std::string ListOf(const Row& row, const Names& metrics) {
  if (row.state() != Row::SUCCEEDED) return Printable(StateAndError(row), /*keep_lines=*/true) + "\n";
  Table table({"metric", "value"});
  for (const std::string& name : metrics) {
    const NamedValue* const value = Find(row.outcome().metrics(), name);
    table.Add({name, RoughText(value, value == nullptr ? 0 : std::abs(value->real()))});
  }
  return table.ToString();
}

std::string TableOf(const std::vector<Row>& rows, const Names& chosen) {
  Columns columns;
  for (const Row& row : rows) columns.Add(row);
  if (!chosen.empty()) columns.metrics = chosen;
  if (columns.params.empty() && rows.size() == 1) return ListOf(rows[0], columns.metrics);
  if (chosen.empty())
    std::erase_if(columns.metrics, [headlines = SchemaMetrics(/*only_headlines=*/true)](const std::string& name) {
      return !headlines.contains(name);
    });

  Names header = {"point"};
  for (const std::string& key : columns.params) header.push_back(ShortKey(key, columns.params));
  header.append_range(columns.metrics);
  if (columns.metrics.size() < 2) header.resize(header.size() + 2 - columns.metrics.size());
  std::vector<double> largest(columns.metrics.size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < largest.size(); ++i) {
      if (const NamedValue* value = Find(row.outcome().metrics(), columns.metrics[i]))
        largest[i] = std::max(largest[i], std::abs(value->real()));
    }
  }
  Table table(header);
  for (const Row& row : rows) {
    Names cells = {absl::StrCat(row.point())};
    for (const std::string& key : columns.params) {
      const NamedValue* const value = Find(row.label().params(), key);
      cells.push_back(value == nullptr ? "-" : client::ExactText(*value));
    }
    if (row.state() == Row::SUCCEEDED) {
      for (size_t i = 0; i < largest.size(); ++i)
        cells.push_back(RoughText(Find(row.outcome().metrics(), columns.metrics[i]), largest[i]));
      cells.resize(header.size());
    } else {
      cells.push_back(StateAndError(row));
    }
    table.Add(std::move(cells));
  }
  return table.ToString();
}

// A table for each document of the spec, and a new one after so many rows that holding them would be a burden.
absl::Status WriteTables(RowSource rows, const Names& metrics, TextSink out) {
  constexpr size_t kMostRows = 20'000;
  std::vector<Row> group;
  bool first = true;
  const auto flush = [&] {
    if (group.empty()) return;
    out(absl::StrCat(std::exchange(first, false) ? "" : "\n", Printable(group[0].label().name()), "\n",
                     TableOf(group, metrics)));
    group.clear();
  };
  RETURN_IF_ERROR(rows([&](const Row& row) {
    if (group.size() == kMostRows || (!group.empty() && group[0].label().name() != row.label().name())) flush();
    group.push_back(row);
    return absl::OkStatus();
  }));
  flush();
  return absl::OkStatus();
}

}  // namespace

std::string ExactText(const NamedValue& value) {
  switch (value.value_case()) {
    case NamedValue::kFlag:
      return value.flag() ? "true" : "false";
    case NamedValue::kInteger:
      return absl::StrCat(value.integer());
    case NamedValue::kLargeInteger:
      return absl::StrCat(value.large_integer());
    case NamedValue::kText:
      return value.text();
    default:
      return ExactText(value.real());
  }
}

std::string StateName(const Row& row) { return absl::AsciiStrToLower(Row::State_Name(row.state())); }

std::string ParamsText(const Row& row) {
  return absl::StrJoin(row.label().params(), " ", [](std::string* out, const NamedValue& param) {
    absl::StrAppend(out, param.name(), "=", ExactText(param));
  });
}

absl::Status WriteRows(int64_t sweep, RowSource rows, Format format, const Names& metrics, TextSink out) {
  Columns columns;
  if (format == Format::kCsv || !metrics.empty()) {
    RETURN_IF_ERROR(rows([&](const Row& row) {
      columns.Add(row);
      return absl::OkStatus();
    }));
    for (const std::string& name : metrics) {
      if (!columns.metrics.empty() && !std::ranges::contains(columns.metrics, name) &&
          !SchemaMetrics(/*only_headlines=*/false).contains(name)) {
        return BadInput("--metrics: no point has ", Quoted(name), ": ", ExpectedOneOf(columns.metrics, name));
      }
    }
    if (!metrics.empty()) columns.metrics = metrics;
  }
  if (format == Format::kTable) return WriteTables(rows, metrics, out);
  if (format == Format::kCsv) return WriteCsv(sweep, rows, columns, out);

  const bool array = format == Format::kJson;
  bool first = true;
  if (array) out("[");
  RETURN_IF_ERROR(rows([&](const Row& row) {
    if (array) out(std::exchange(first, false) ? "\n" : ",\n");
    out(JsonRow(sweep, row, metrics));
    if (!array) out("\n");
    return absl::OkStatus();
  }));
  if (array) out("\n]\n");
  return absl::OkStatus();
}

}  // namespace simyard::client
