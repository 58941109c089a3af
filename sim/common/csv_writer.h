#pragma once

#include <charconv>
#include <ostream>
#include <string>
#include <string_view>
#include <type_traits>

namespace simyard::sim {

// Writes an artifact's rows. Real numbers read back exactly. Text is written as it is, so it must be the engine's own.
class CsvWriter {
 public:
  CsvWriter(std::ostream& out, std::string_view header) : out_(out) { Row(header); }
  CsvWriter(const CsvWriter&) = delete;
  CsvWriter& operator=(const CsvWriter&) = delete;
  ~CsvWriter() { out_ << pending_; }

  template <typename... Cells>
  void Row(const Cells&... cells) {
    (Append(cells), ...);
    pending_.back() = '\n';
    if (pending_.size() >= kBlockBytes) {
      out_ << pending_;
      pending_.clear();
    }
  }

 private:
  static constexpr size_t kBlockBytes = 1 << 16;

  template <typename Cell>
  void Append(const Cell& cell) {
    if constexpr (std::is_arithmetic_v<Cell>) {
      char digits[32];
      pending_.append(digits, std::to_chars(digits, std::end(digits), cell).ptr - digits);
    } else {
      pending_ += cell;
    }
    pending_ += ',';
  }

  std::ostream& out_;
  std::string pending_;
};

}  // namespace simyard::sim
