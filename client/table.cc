#include "client/table.h"

#include <algorithm>
#include <cstdio>

#include "absl/strings/ascii.h"
#include "base/text.h"

namespace simyard::client {
namespace {

size_t Letters(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

void Table::Add(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = Printable(cell);
  rows_.push_back(std::move(cells));
}

std::string Table::ToString() const {
  const size_t columns = rows_[0].size();
  const auto aligned_cells = [&](const std::vector<std::string>& row) { return row.size() - (row.size() < columns); };
  std::vector<size_t> widths(columns);
  std::vector<bool> numeric(columns, true);
  for (const auto& row : rows_) {
    for (size_t i = 0; i < aligned_cells(row); ++i) {
      widths[i] = std::max(widths[i], Letters(row[i]));
      if (&row != rows_.data() && row[i].find_first_not_of("0123456789.e+-") != std::string::npos) numeric[i] = false;
    }
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      const size_t padding = i < aligned_cells(row) ? widths[i] - Letters(row[i]) : 0;
      line.append(numeric[i] ? padding : 0, ' ').append(row[i]).append(2 + (numeric[i] ? 0 : padding), ' ');
    }
    text.append(absl::StripTrailingAsciiWhitespace(line)).push_back('\n');
  }
  return text;
}

void Print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

}  // namespace simyard::client
