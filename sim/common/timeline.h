#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>

namespace simyard::sim {

// Streams trace-event JSON, which Perfetto opens. Once the file has `max_bytes`, a last event says that it is cut
// short and the rest are dropped. The destructor completes the file. Times are simulated picoseconds.
class Timeline {
 public:
  static constexpr int64_t kDefaultMaxBytes = 16 << 20;

  explicit Timeline(std::ostream& out, int64_t max_bytes = kDefaultMaxBytes);
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline();

  // A row of the viewer. Rows show in the order that they were added.
  int AddTrack(std::string_view name);

  // Spans may come in any order, but those of one track must nest or not overlap.
  void Span(int track, std::string_view name, int64_t start_ps, int64_t end_ps);

  // A point of the graph called `name`. `value` must be finite.
  void Counter(std::string_view name, int64_t time_ps, double value);

  // Whether events are being dropped, so that a caller can stop making them.
  bool full() const { return full_; }

 private:
  void Write(const std::string& event, int64_t time_ps);

  std::ostream& out_;
  int64_t bytes_left_;
  int tracks_ = 0;
  bool full_ = false;
};

}  // namespace simyard::sim
