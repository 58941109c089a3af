#include "client/booksim/import.h"

#include "base/testing.h"

namespace simyard::client {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

absl::StatusOr<BooksimImport> Import(const std::string& text, const std::vector<std::string>& overrides = {}) {
  return ImportBooksim("routing_function = dim_order;\n" + text, "f", overrides);
}

TEST(BooksimImport, HonoursBooksimsDefaults) {
  const BooksimImport imported = *Import("packet_size = 3;");
  EXPECT_THAT(imported.spec,
              AllOf(HasSubstr("topology: torus, link_cycles: 2"), HasSubstr("virtual_channels: 16"),
                    HasSubstr("vc_allocator: islip"), HasSubstr("credit_cycles: 0"), HasSubstr("load: 0.3\n")));
  EXPECT_THAT(imported.not_honoured, IsEmpty());
}

TEST(BooksimImport, TheLastValueWins) {
  EXPECT_THAT(Import("k = 4; // k = 5;\r\n K =\n6 ; num_vcs=2;", {"num_vcs=8"})->spec,
              AllOf(HasSubstr("width: 6"), HasSubstr("virtual_channels: 8")));
}

TEST(BooksimImport, ReadsArgumentsOfPatternsAndAllocators) {
  EXPECT_THAT(Import("traffic = hotspot({9,10,11},{3,1}); sw_allocator = islip(2); injection_process = on_off; "
                     "burst_alpha = 0.25; sim_count = 3;")
                  ->spec,
              AllOf(HasSubstr("[{x: 1, y: 1, weight: 3}, {x: 2, y: 1, weight: 1}, {x: 3, y: 1, weight: 1}]"),
                    HasSubstr("switch_iterations: 2"), HasSubstr("{on_cycles: 2, off_cycles: 4}"),
                    HasSubstr("seed: {from: 0, to: 2, step: 1}")));
}

TEST(BooksimImport, NamesEachKeyThatItCannotHonour) {
  const BooksimImport imported = *Import(
      "speculative = 1;\ninternal_speedup = 1.0; vc_allocator = wavefront;\ntraffic = randperm; print_activity = 1;");
  EXPECT_THAT(imported.not_honoured,
              ElementsAre(HasSubstr("f:2: speculative = 1"), HasSubstr("f:3: vc_allocator = wavefront"),
                          HasSubstr("f:4: traffic = randperm")));
  EXPECT_THAT(imported.notes, ElementsAre(HasSubstr("print_activity")));
}

TEST(BooksimImport, RefusesWhatHasNoNearSpec) {
  EXPECT_ERROR(Import("topology = fattree;"), "f:2: topology = fattree: cannot be honoured");
  EXPECT_ERROR(Import("n = 3;"), "n = 3: cannot be honoured");
  EXPECT_ERROR(Import("num_vcs = 32;"), "from 1 to 16");
  EXPECT_ERROR(Import("numvcs = 2;"), "did you mean num_vcs?");
  EXPECT_ERROR(Import("k = 4\nn = 2;"), "f:2: expected key = value;");
  EXPECT_ERROR(Import("k = eight;"), "expected a number");
}

}  // namespace
}  // namespace simyard::client
