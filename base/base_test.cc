#include <sys/stat.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/testing.h"
#include "base/text.h"

namespace simyard {
namespace {

using testing::EndsWith;

TEST(Text, SuggestsOnlyWhatIsNear) {
  const std::vector<std::string> choices = {"width", "height", "virtual_channels"};
  EXPECT_EQ(ExpectedOneOf(choices, "Widht"), "expected one of width, height, virtual_channels; did you mean width?");
  EXPECT_THAT(ExpectedOneOf(choices, "channels"), EndsWith("did you mean virtual_channels?"));
  EXPECT_THAT(ExpectedOneOf(choices, "seed"), EndsWith("virtual_channels"));
}

TEST(Text, CannotDriveATerminal) {
  EXPECT_EQ(Printable("a\033[2J\xc2\x9b\r\né"), "a?[2J???é");
  EXPECT_EQ(Quoted(std::string(100, 'x')), "'" + std::string(60, 'x') + "...'");
}

TEST(Digest, GivesTheStandardsExample) {
  EXPECT_EQ(Sha256().Add("a").Add("bc").Hex(), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_TRUE(IsHash(RandomHex(32)));
  EXPECT_FALSE(IsHash("../" + RandomHex(32).substr(3)));
}

TEST(File, AppearsWholeAndPrivateOrNotAtAll) {
  const Path directory = Path(testing::TempDir()) / RandomHex(4) / "deep/";
  ASSERT_OK(MakeDirectories(directory));
  ASSERT_OK(PendingFile::In(directory)->Write("abandoned"));
  EXPECT_TRUE(std::filesystem::is_empty(directory));

  const std::string text(3 << 20, 'x');
  ASSERT_OK(WriteFileDurably(directory / "kept", text));
  EXPECT_EQ(*ReadFile(directory / "kept", text.size()), text);
  EXPECT_ERROR(ReadFile(directory / "kept", 1 << 20), "larger than the limit of 1024 KiB");
  EXPECT_ERROR(ReadFile(directory / "absent", 1), "absent: No such file");
  EXPECT_EQ(std::filesystem::status(directory / "kept").permissions(), std::filesystem::perms{0600});
  EXPECT_EQ(std::filesystem::status(directory).permissions(), std::filesystem::perms{0700});
}

}  // namespace
}  // namespace simyard
