#pragma once

#include <string>
#include <vector>

namespace simyard::client {

// Text in aligned columns, for people. Columns of numbers are set to the right.
class Table {
 public:
  explicit Table(std::vector<std::string> header) { Add(std::move(header)); }

  // A row that is shorter than the header runs its last cell on across the other columns.
  void Add(std::vector<std::string> cells);
  std::string ToString() const;

 private:
  std::vector<std::vector<std::string>> rows_;
};

// Writes to standard output.
void Print(std::string_view text);

}  // namespace simyard::client
