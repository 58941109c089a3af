#pragma once

#include <optional>
#include <string>
#include <vector>

namespace simyard::client {

enum class Markup { kPlain, kMarkdown, kLatex };

// Text in aligned columns, for people. Columns of numbers are set to the right.
class Table {
 public:
  explicit Table(std::vector<std::string> header) { Add(std::move(header)); }

  // A cell for each column or, with `rest`, fewer: that then runs on across the others.
  void Add(std::vector<std::string> cells, std::optional<std::string> rest = std::nullopt) {
    rows_.push_back({std::move(cells), std::move(rest)});
  }

  // LaTeX is a `tabular` for the booktabs package, with the title as a comment.
  std::string ToString(Markup markup = Markup::kPlain, std::string_view title = "") const;

 private:
  struct Line {
    std::vector<std::string> cells;
    std::optional<std::string> rest;
  };

  std::vector<bool> NumericColumns() const;
  std::string Plain() const;
  std::string Markdown() const;
  std::string Latex() const;

  std::vector<Line> rows_;
};

// Writes to standard output.
void Print(std::string_view text);

}  // namespace simyard::client
