#include "client/spec/yaml.h"

#include "absl/strings/str_cat.h"
#include "base/testing.h"

namespace simyard::client {
namespace {

auto Parse(const std::string& text) { return ParseYaml(text, "f"); }
std::string Flat(const std::string& text) { return Parse(text).value().at(0)->ToString(); }

TEST(Yaml, AnUnclosedQuoteDoesNotSwallowTheKeysAfterIt) {
  EXPECT_ERROR(Parse("seed: 1\nname: \"study\nnoc: {}\n"), "f:2: a quote is not closed");
  EXPECT_ERROR(Parse("name: 'a\nseed: 2\nother: b'\n"), "f:1: a quote is not closed");
  EXPECT_ERROR(Parse("name: &x \"a\\\"\nseed: 2"), "f:1");
  EXPECT_ERROR(Parse("a: {b: \"c, d: 1}\ne: 2"), "f:1: a quote is not closed");
  EXPECT_EQ(Flat("\xef\xbb\xbf"
                 "a: 'it''s' # \"\r\nb: \"\\\"é\"\r\nc: d'e"),
            "{a: it's, b: \"é, c: d'e}");
}

TEST(Yaml, ARepeatedKeyIsRefused) { EXPECT_ERROR(Parse("a: 1\nb: 2\nA: 3"), "f:3: the key 'A' is repeated from f:1"); }

TEST(Yaml, MergesKeysAndLetsTheMappingsOwnWin) {
  EXPECT_EQ(Flat("a: &a {x: 1, y: 2}\nb: {<<: [*a, {x: 8, z: 9}], y: 3}"), "{a: {x: 1, y: 2}, b: {y: 3, x: 1, z: 9}}");
  EXPECT_ERROR(Parse("a: {<<: 3}"), "<< takes a mapping");
}

TEST(Yaml, ACyclicAliasIsRefused) { EXPECT_ERROR(Parse("a: &a {b: *a}"), "inside the value that it names"); }

TEST(Yaml, AStrayCommaAfterADocumentEndsInAnError) {
  EXPECT_ERROR(Parse(R"({"a":1},)"), "unexpected text after the end");
  EXPECT_ERROR(Parse(","), "unexpected text after the end");
}

TEST(Yaml, EmptyDocumentsAreSkipped) { EXPECT_EQ(Parse("---\n---\n# nothing\n---\na: 1\n---\n")->size(), 1); }

TEST(Yaml, AliasesCountAsWrittenOut) {
  std::string text = "k0: &k0 [1, 2]\n";
  for (int i = 1; i < 30; ++i) absl::StrAppend(&text, "k", i, ": &k", i, " [*k", i - 1, ", *k", i - 1, "]\n");
  EXPECT_ERROR(Parse(text), "the limit is 2000000 values");
}

TEST(Yaml, NestingHasALimitThatAliasesCannotPass) {
  EXPECT_OK(Parse(std::string(32, '[') + std::string(32, ']')));
  EXPECT_ERROR(Parse(std::string(33, '[') + std::string(33, ']')), "32 levels of nesting");
  EXPECT_ERROR(Parse(std::string(kMostSpecBytes, '[')), "32 levels of nesting");
  std::string text = "k0: &k0 1\n";
  for (int i = 1; i < 40; ++i) absl::StrAppend(&text, "k", i, ": &k", i, " [*k", i - 1, "]\n");
  EXPECT_ERROR(Parse(text), "32 levels of nesting");
}

}  // namespace
}  // namespace simyard::client
