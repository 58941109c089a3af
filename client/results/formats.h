// Rows as text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "client/results/sheet.h"
#include "client/table.h"

namespace simyard::client {

enum class Format { kTable, kCsv, kJson, kJsonLines, kMarkdown, kLatex };

// Nothing for the formats that are for programs.
inline std::optional<Markup> MarkupOf(Format format) {
  if (format == Format::kMarkdown) return Markup::kMarkdown;
  if (format == Format::kLatex) return Markup::kLatex;
  return format == Format::kTable ? std::optional(Markup::kPlain) : std::nullopt;
}

struct View {
  Sheet sheet;
  // In order. If there are none, people are shown the main ones, and programs all.
  Names metrics;
  // False once rows are merged: they then have no number or host, and a note in place of an error.
  bool of_points = true;
  bool has_notes = false;
};

// These are for programs: exact, and streamed.
absl::Status WriteCsv(int64_t sweep, const View& view, TextSink out);
absl::Status WriteJson(int64_t sweep, const View& view, bool as_lines, TextSink out);
// Adds to an object that `out` has opened.
void AppendJsonMember(const NamedValue& value, std::string& out);

// For people: rounded, with a table for each document of the spec.
absl::Status WriteTables(const View& view, Markup markup, TextSink out);

inline absl::Status WriteRows(int64_t sweep, const View& view, Format format, TextSink out) {
  if (const std::optional<Markup> markup = MarkupOf(format)) return WriteTables(view, *markup, out);
  return format == Format::kCsv ? WriteCsv(sweep, view, out)
                                : WriteJson(sweep, view, format == Format::kJsonLines, out);
}

}  // namespace simyard::client
