#include "sim/common/timeline.h"

#include <ostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace simyard::sim {
namespace {

// Bytes outside printable ASCII become '?': a name from a user's file need not be valid UTF-8.
std::string JsonString(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') json += '\\';
    json += c >= ' ' && c <= '~' ? c : '?';
  }
  return json + '"';
}

std::string Microseconds(int64_t ps) {
  return absl::StrCat(ps / 1'000'000, ".", absl::Dec(ps % 1'000'000, absl::kZeroPad6));
}

}  // namespace

Timeline::Timeline(std::ostream& out, int64_t max_bytes) : out_(out), bytes_left_(max_bytes) {
  out_ << R"({"displayTimeUnit":"ns","traceEvents":[)" << '\n'
       << R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"simyard"}})";
}

Timeline::~Timeline() { out_ << "\n]}\n"; }

int Timeline::AddTrack(std::string_view name) {
  ++tracks_;
  Write(absl::StrCat(R"({"ph":"M","pid":1,"tid":)", tracks_, R"(,"name":"thread_name","args":{"name":)",
                     JsonString(name), "}}"),
        0);
  return tracks_;
}

void Timeline::Span(int track, std::string_view name, int64_t start_ps, int64_t end_ps) {
  if (full_) return;
  Write(absl::StrCat(R"({"ph":"X","pid":1,"tid":)", track, R"(,"name":)", JsonString(name), R"(,"ts":)",
                     Microseconds(start_ps), R"(,"dur":)", Microseconds(end_ps - start_ps), "}"),
        start_ps);
}

void Timeline::Counter(std::string_view name, int64_t time_ps, double value) {
  if (full_) return;
  Write(absl::StrFormat(R"({"ph":"C","pid":1,"name":%s,"ts":%s,"args":{"value":%.17g}})", JsonString(name),
                        Microseconds(time_ps), value),
        time_ps);
}

void Timeline::Write(const std::string& event, int64_t time_ps) {
  if (full_) return;
  bytes_left_ -= std::ssize(event) + 2;
  full_ = bytes_left_ < 0;
  if (full_) {
    out_ << ",\n"
         << R"({"ph":"i","s":"g","pid":1,"name":"timeline cut short at its size limit","ts":)" << Microseconds(time_ps)
         << '}';
  } else {
    out_ << ",\n" << event;
  }
}

}  // namespace simyard::sim
