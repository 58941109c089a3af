#pragma once

#include <cstdint>
#include <iosfwd>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace simyard::sim {

// Streams the lines of a UTF-8 text, whether they end in LF, CRLF or CR, without its byte-order mark.
class LineReader {
 public:
  static constexpr size_t kLongestLine = 1 << 20;

  explicit LineReader(std::istream& in) : in_(in) {}

  // False at the end and on an error: see status(). `line` lasts until the next call.
  bool Next(std::string_view& line);

  const absl::Status& status() const { return status_; }
  int64_t line_number() const { return line_number_; }

  // An error at the line that was read last.
  template <typename... Parts>
  absl::Status Error(const Parts&... parts) const {
    return BadInput("line ", line_number_, ": ", parts...);
  }

 private:
  bool Refill();

  std::istream& in_;
  std::vector<char> buffer_;
  std::string_view unread_;
  bool has_returns_ = false;
  int64_t line_number_ = 0;
  absl::Status status_;
};

}  // namespace simyard::sim
