#include "base/file.h"
#include "base/testing.h"
#include "tests/fuzz/targets.h"

namespace simyard::fuzz {
namespace {

class Cases : public testing::TestWithParam<Target> {};

// A seed that is refused would leave the fuzzer at the door, so only cases named refused-* may be, and those must.
TEST_P(Cases, GetTheVerdictInTheirNames) {
  int accepted = 0;
  for (const Path& path : std::filesystem::directory_iterator(Path("tests/fuzz/cases") / GetParam().name)) {
    const absl::Status verdict = GetParam().run(ReadFile(path, 1 << 20).value());
    EXPECT_EQ(verdict.ok(), !path.filename().string().starts_with("refused-")) << path << ": " << verdict;
    accepted += verdict.ok();
  }
  EXPECT_GT(accepted, 0);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Cases, testing::ValuesIn(Targets().begin(), Targets().end()),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace
}  // namespace simyard::fuzz
