#include "sim/common/timeline.h"

#include <sstream>

#include "base/testing.h"
#include "google/protobuf/json/json.h"
#include "google/protobuf/struct.pb.h"

namespace simyard::sim {
namespace {

google::protobuf::ListValue EventsOf(const std::ostringstream& out) {
  google::protobuf::Struct file;
  EXPECT_OK(google::protobuf::json::JsonStringToMessage(out.str(), &file));
  return file.fields().at("traceEvents").list_value();
}

TEST(Timeline, WritesJsonInMicrosecondsWhateverTheNames) {
  std::ostringstream out;
  {
    Timeline timeline(out);
    timeline.Span(timeline.AddTrack("unit \"0\""), "a\\b\n\xff", 1'500, 2'001'500);
    timeline.Counter("queue", 0, 0.25);
  }
  const auto events = EventsOf(out);
  ASSERT_EQ(events.values_size(), 4);
  const auto& span = events.values(2).struct_value().fields();
  EXPECT_EQ(span.at("name").string_value(), "a\\b??");
  EXPECT_EQ(span.at("ts").number_value(), 0.0015);
  EXPECT_EQ(span.at("dur").number_value(), 2);
}

TEST(Timeline, StaysValidAndSaysSoWhenItIsCutShort) {
  std::ostringstream out;
  {
    Timeline timeline(out, 1000);
    const int track = timeline.AddTrack("unit");
    for (int i = 0; i < 1000; ++i) timeline.Span(track, "work", i, i + 1);
    EXPECT_TRUE(timeline.full());
  }
  EXPECT_LT(out.str().size(), 1300);
  const auto events = EventsOf(out);
  EXPECT_THAT(events.values().rbegin()->struct_value().fields().at("name").string_value(),
              testing::HasSubstr("cut short"));
}

}  // namespace
}  // namespace simyard::sim
