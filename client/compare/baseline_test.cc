#include "client/compare/baseline.h"

#include <sstream>

#include "absl/strings/str_replace.h"
#include "base/testing.h"

namespace simyard::client {
namespace {

const Baseline kTwoPoints = {{"a seed=1", "  cycles 9007199254740993\n  use 0.25\n"},
                             {"\"b c\"", "  saturated true\n"}};

absl::StatusOr<Baseline> Read(const std::string& text) {
  std::istringstream in(text);
  return ReadBaseline(in);
}

TEST(Baseline, ReadsBackAsEditorsAndGitSaveIt) {
  const std::string text = BaselineText(kTwoPoints);
  EXPECT_EQ(*Read(text), kTwoPoints);
  EXPECT_EQ(*Read("\xef\xbb\xbf# ours\n" + absl::StrReplaceAll(text, {{"\n", " \r\n\r\n"}, {"  use ", "\tuse\t "}})),
            kTwoPoints);
}

TEST(Baseline, IsAnErrorWhereverItIsCutShort) {
  const std::string text = BaselineText(kTwoPoints);
  for (size_t size = 0; size + 1 < text.size(); ++size) EXPECT_FALSE(Read(text.substr(0, size)).ok()) << size;
}

TEST(Baseline, DamageIsNamed) {
  const auto with = [](const char* old, const char* text) {
    return Read(absl::StrReplaceAll(BaselineText(kTwoPoints), {{old, text}}));
  };
  EXPECT_ERROR(with("  use", "=======\n  use"), "line 9: a merge conflict");
  EXPECT_ERROR(with("0.25", "nan"), "expected a point, or a metric and its value");
  EXPECT_ERROR(with("use", "cycles"), "the metric 'cycles' is repeated");
  EXPECT_ERROR(with("\"b c\"", "a seed=1"), "is repeated");
  EXPECT_ERROR(with("baseline 1", "baseline 2"), "the format is '2'");
  EXPECT_ERROR(with("end\n", "end\nend\n"), "expected nothing after");
}

TEST(Changes, SeeOneInTheLargestCountAndShowTheDigitsThatDiffer) {
  const std::vector<Change> changes = ChangesBetween("  n 9007199254740992\n  x 38.91234567\n  same 1.50\n  gone 1\n",
                                                     "  n 9007199254740993\n  x 38.91234569\n  same 1.5\n");
  ASSERT_EQ(changes.size(), 3);
  EXPECT_EQ(changes[0].Cells()[3], "+1");
  EXPECT_THAT(changes[1].Cells(), testing::ElementsAre("x", "38.91234567", "38.91234569", "+2e-08", "+5.14e-08%"));
  EXPECT_THAT(changes[2].Cells(), testing::ElementsAre("gone", "1", "-", "", ""));
}

}  // namespace
}  // namespace simyard::client
