#include "sim/common/line_reader.h"

#include <algorithm>
#include <cstring>
#include <istream>

#include "absl/strings/strip.h"

namespace simyard::sim {
namespace {

constexpr size_t kBlockBytes = 1 << 16;

}  // namespace

bool LineReader::Next(std::string_view& line) {
  size_t end = 0;
  do {
    end = has_returns_ ? std::ranges::find_if(unread_, [](char c) { return c == '\n' || c == '\r'; }) - unread_.begin()
                       : std::min(unread_.find('\n'), unread_.size());
    // A line end in the last byte may be half of a CRLF.
  } while (end + 1 >= unread_.size() && Refill());
  if (unread_.empty() || !status_.ok()) return false;
  ++line_number_;
  line = unread_.substr(0, end);
  unread_.remove_prefix(end);
  absl::ConsumePrefix(&unread_, "\r");
  absl::ConsumePrefix(&unread_, "\n");
  return true;
}

bool LineReader::Refill() {
  if (in_.eof() || !status_.ok()) return false;
  const size_t kept = unread_.size();
  if (kept > kLongestLine) {
    status_ = BadInput("line ", line_number_ + 1, " is longer than the limit of 1 MiB");
    return false;
  }
  const bool first = buffer_.empty();
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  buffer_.resize(kept + kBlockBytes);
  in_.read(buffer_.data() + kept, kBlockBytes);
  unread_ = {buffer_.data(), kept + static_cast<size_t>(in_.gcount())};
  if (first) absl::ConsumePrefix(&unread_, "\xef\xbb\xbf");
  has_returns_ = unread_.contains('\r');
  if (in_.fail() && !in_.eof()) status_ = absl::DataLossError("the file could not be read");
  if (unread_.contains('\0')) status_ = BadInput("the file has zero bytes, so it is not UTF-8 text; save it as UTF-8");
  return status_.ok();
}

}  // namespace simyard::sim
