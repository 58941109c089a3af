// What random kernels leave out: refusals, packed types, definitions, and the tools round the compiler.
#include <cmath>
#include <sstream>
#include <utility>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/testing.h"
#include "sim/common/random.h"
#include "sim/esca/debugger/debugger.h"
#include "sim/esca/language/compile.h"
#include "tests/esca/language/trial.h"

namespace simyard::sim::esca {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

int64_t DmaCycles(const Machine& machine) {
  int64_t cycles = 0;
  for (int pc = 0; pc < std::ssize(machine.program().code); ++pc) cycles += machine.tally(pc).cycles[kDma];
  return cycles;
}

TEST(Language, RefusesWithThePlaceAndTheCause) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"let a = (1 + 2", "column 9: this '(' is never closed"},
      {"let a = 1 +* 2", "column 12: expected a value, not '*'"},
      {"let a = 1 < 2 < 3", "column 15: comparisons do not chain"},
      {"locl a = 1", "did you mean local?"},
      {"let a = 1.5x", "column 9: '1.5x' is no number"},
      {"let a = PEZ", "column 9: 'PEZ' is not declared"},
      {"const L = 100 / PES", "column 15: 100 / 16 leaves a remainder"},
      {"require PES % 3 == 0", "column 1: this requirement does not hold for PES = 16"},
      {"local a = x[block]", "column 13: 100 elements of 'x' cannot be divided among 16 PEs"},
      {"stream i in 0..100 step 32 { local a = x[i:+32 block] }", "column 42: the slice of 'x' reaches element 127"},
      {"local f64 a[8]; for i in 0..8 { a[i + 1] = 0 }",
       "column 35: the index of 'a' reaches element 8, outside 0 to 7"},
      {"local f64 a[20000]", "column 11: room for 'a'"},
      {"var f64 a[8]; for i in 0..8 { a[i % 3] = 0 }", "its index must be a constant"},
      {"var a = 0; a += 0.5", "expected i64, not f64"},
      {"x[0] = 1", "'x' is an input"},
      {"y[0] = PE", "the value may differ among the PEs"},
      {"local f64 a[3]; y[0:32 block] = a", "the left side is [2] in each PE, but the right is [3]"},
      {"if PE > 0 { let a = sum(PE) }", "column 21: sum needs every PE"},
      {"var a = 0; for i in 0..3 { y[i] = a; a += PE }", "column 28: the value may differ among the PEs"},
      {"var a = 0; if PE > 0 { a = 1 }; y[0] = a", "the value may differ among the PEs"},
      {"local f64 a[3]; y[0] = sum(a)", "sum_of(a) adds along an array"},
      {"y[0] = sum_of(PE)", "column 8: sum_of takes an array"},
      {"for i in 0..3 { break }", "column 17: there is no 'break'"},
      {"for i in 0..3 step PE {}", "column 20: a loop's step must be uniform"},
      {"stream i in 0..PE {}", "this loop's bounds must be constants"},
      {"out f64 stages[4]", "column 9: an output becomes a file"},
      {"out f64 z[4] = 1", "an output can only start as 0"},
      {"out f64 z[100]; for i in 0..9 { z[0:96 block] = i }", "writes at most 96 of the 100 elements"},
      {"frame f = x; let a = f[PE]", "its index must be uniform"},
      {"stream i in 0..80 step 16 { y[i + 1:+16 block] = y[i:+16 block] }", "a stream fetches this early"},
      {"out f64 z[100]; z[0:96 block] = 1", "column 9: the kernel writes at most 96 of the 100 elements of 'z'"},
      {"def f(a) = f(a); let b = f(1)", "nest more than 400 deep"},
      {"unroll i in 0..100000 { y[0] = i }", "more than 65536 instructions"},
      {"local f64 a[LOCAL_WORDS - 1]; var f64 b[99] = PE; for i in 0..9 { b += b[0] }",
       "local memory has no room left"},
  };
  for (const auto& [line, cause] : cases) {
    const absl::Status status = Trial(absl::StrCat("in f64 x[100]; inout f64 y[100]\n", line)).Open();
    EXPECT_ERROR(status, "line 2, column ");
    EXPECT_ERROR(status, cause);
  }
}

TEST(Language, AnIndexThatCannotBeProvedIsCheckedInTheRun) {
  const auto run = [](std::string_view line) {
    return Trial(absl::StrCat("inout f64 y[8, 8]\nlocal f64 a[8], b[8]\n", line)).Run();
  };
  EXPECT_ERROR(run("a[PE] = 1"), "(line 3: a[PE] = 1): boundv");
  EXPECT_ERROR(run("y[0, PE] = 1"), "PE 8: the index is 8, and must be at least 0 and below 8");
  EXPECT_ERROR(run("for i in 0..4 { a[i * i] = 1 }"), "the index is 9");
  EXPECT_ERROR(run("for i in 0..2 { b[0] = sqrt(a[i * i * 99999]) }"), "the index is 99999");
  EXPECT_ERROR(run("local i64 i[8] = PE; b = a[i]"), "PE 8: the index is 8");
  EXPECT_OK(run("if PE < 8 { a[PE] = 1 }"));
  EXPECT_OK(run("for i in 0..9 { if PE > 8 * i + 8 { a[i] = 1 } }"));
}

TEST(Language, PackedTypesWorkOnEachSubword) {
  Trial trial(R"(
      out f32x2 singles[1]
      out i16x4 shorts[1]
      out f64 wide[2]
      let v = f32x2(1.5, -4) * 2 + 1
      singles[0] = select(v < 0, -v, v + 0.5)
      shorts[0] = sum(i16x4(i32x2(v), i32x2(PE, 1)) << 1)
      wide[0] = widen(v, 1)
      wide[1] = widen(widen(q15x4(v / 8, 0) * 0.5, 0), 0))");
  ASSERT_OK(trial.Run());
  EXPECT_THAT(trial.Numbers<float>("singles"), ElementsAre(4.5, 7));
  EXPECT_THAT(trial.Numbers<int16_t>("shorts"), ElementsAre(128, -224, 240, 32));
  EXPECT_THAT(trial.Numbers("wide"), ElementsAre(-7, 0.25));
}

TEST(Language, DefinitionsTakeNumbersByValueAndArraysByReference) {
  Trial trial(R"(
      const SCALE = 1.0
      out f64 y[3]
      table f64 t[3] = [1, 2, cospi(1)]
      var count = 5.0
      def twice(a) = a + a
      def add(to, from, more) { count = 0; to = twice(from) + more }
      local f64 a[3]
      add(a, t, count)
      y = broadcast(a, 3) * SCALE)",
              "", "symbols {name: 'SCALE' value: 10}");
  ASSERT_OK(trial.Run());
  EXPECT_THAT(trial.Numbers("y"), ElementsAre(70, 90, 30));
}

TEST(Language, AStreamHidesItsTransfersBehindItsWork) {
  const auto waited = [](std::string_view loop) {
    Trial trial(absl::StrCat("in f64 x[8192], w[8192]; out f64 y[8192]\n", loop,
                             " i in 0..8192 step 256 { y[i:+256 block] = x[i:+256 block] / w[i:+256 block] / 3 }"));
    EXPECT_OK(trial.Run());
    return DmaCycles(trial.machine());
  };
  EXPECT_LT(waited("stream") * 10, waited("for"));
}

TEST(Language, AStreamOfSeveralInputsWaitsForNoneOfTheNextRound) {
  Trial trial(R"(
      in f64 x[16384], w[16384], z[16384]
      out f64 y
      var own = 0.0
      stream i in 0..16384 step 256 { own += sum_of(x[i:+256 block] / w[i:+256 block] / z[i:+256 block]) }
      y = sum(own))");
  ASSERT_OK(trial.Run());
  // The bus moves 4 words a cycle, and the divisions take longer than all three inputs do.
  EXPECT_LT(DmaCycles(trial.machine()), 16384 / 4);
}

TEST(Language, AVarIsUniformWhileAllPesSetItAlike) {
  Trial trial(R"(
      out i64 rounds, each[PES]
      var largest = 1000, count = 0, own = PE * 10
      while largest > 1 {
        own >>= 1
        largest = maximum(own)
        count += 1
      }
      rounds = count
      var a = 0, b = 0, c = 0
      for i in 0..4 { if a > 0 { each[PE] = a }; a = b; b = c; c = PE })");
  ASSERT_OK(trial.Run());
  EXPECT_THAT(trial.Numbers<int64_t>("rounds"), ElementsAre(7));
  EXPECT_THAT(trial.Numbers<int64_t>("each"), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

TEST(Language, AShareOfOneElementServesAsANumber) {
  Trial trial("in f64 x[PES]; out f64 y[PES]; var own = 0.0; if x[cyclic] > 0 { own = x[cyclic] }; y[cyclic] = own");
  ASSERT_OK(trial.Run());
  std::vector<double> positive = trial.Numbers("x");
  for (double& number : positive) number = std::max(number, 0.0);
  EXPECT_EQ(trial.Numbers("y"), positive);
}

TEST(Language, UnrollsAShortLoopUnlessItIsToldNotTo) {
  const auto cycles = [](std::string_view clause) {
    Trial trial(absl::StrCat("in f64 alpha; out f64 y[PES]; local f64 a[2000] = PE\n",
                             "for round in 0..8, i in 0..2000 ", clause,
                             " { a[i] = alpha * a[i] + 1 }\ny[block] = a[7]"));
    EXPECT_OK(trial.Run());
    return trial.machine().cycles();
  };
  // An element takes a load, a multiply-add and a store, and no transfer of alpha.
  EXPECT_LT(cycles(""), 4 * 16000);
  EXPECT_GT(cycles("unroll 1"), 8 * 16000);
}

TEST(Language, ItsOwnOptimizationsNeverCrowdOutAKernel) {
  Trial full("in f64 w[8]; out f64 y; local f64 a[LOCAL_WORDS - 2]; y = w[3]");
  ASSERT_OK(full.Run());
  EXPECT_EQ(full.Numbers("y")[0], full.Numbers("w")[3]);
}

TEST(Language, ExpAndLogAreRightToAFewUnitsInTheLastPlace) {
  Trial trial(R"(
      in f64 x[4096]
      out f64 e[4096], l[4096], folded[2]
      local a = x[block]
      e[block] = exp(a)
      l[block] = log(a)
      const E = exp(0.3), L = log(0.3)
      folded[0] = E; folded[1] = L)");
  ASSERT_OK(trial.Open());
  std::vector<double> x = {0.3,  0,      -0.0,   1,       -1,       709.7,     710, -745,
                           -746, 5e-324, 1e-310, 1.7e308, INFINITY, -INFINITY, NAN};
  for (Random random(1); x.size() < 4096;) x.push_back(std::ldexp(1.5 * random.Fraction() - 0.5, x.size() % 11));
  std::ranges::transform(x, trial.Words("x").begin(), [](double number) { return std::bit_cast<Word>(number); });
  ASSERT_OK(trial.Run());
  const std::vector<double> e = trial.Numbers("e"), l = trial.Numbers("l");
  for (size_t i = 0; i < x.size(); ++i) {
    ASSERT_THAT(e[i], testing::NanSensitiveDoubleEq(std::exp(x[i]))) << x[i];
    ASSERT_THAT(l[i], testing::NanSensitiveDoubleEq(std::log(x[i]))) << x[i];
  }
  EXPECT_THAT(trial.Numbers("folded"), ElementsAre(e[0], l[0]));
}

constexpr std::string_view kSquares = R"(out f64 y[32]
local f64 a[2]
for i in 0..2 unroll 1 {
  a[i] = PE * PE + i
}
y[block] = a
)";

TEST(Language, TheDebuggerAndTheProfileSpeakOfSourceLines) {
  Trial trial(kSquares);
  ASSERT_OK(trial.Open());
  std::ostringstream out;
  Debugger debugger(trial.session(), trial.job(), out);
  for (const std::string_view command : {"break 4", "continue", "continue", "list",
                                         "expect local[a : 2] pe 3 as double = 9, 0", "next", "delete", "continue"}) {
    ASSERT_OK(debugger.Execute(command));
  }
  EXPECT_FALSE(debugger.failed()) << out.str();
  EXPECT_THAT(out.str(), HasSubstr("(line 4: a[i] = PE * PE + i)"));
  EXPECT_THAT(out.str(), HasSubstr("=>   4    a[i] = PE * PE + i\n"));

  const int64_t cycles = esca::Run(trial.spec(), trial.job())->cycles();
  int64_t listed = 0;
  const std::vector<std::string> rows =
      absl::StrSplit(trial.job().Written("profile-lines.csv"), '\n', absl::SkipEmpty());
  for (const std::string& row : std::span(rows).subspan(1)) listed += std::stoll(row.substr(row.rfind("\",") + 2));
  EXPECT_EQ(listed, cycles);
  EXPECT_THAT(rows.back(), testing::StartsWith("6,\"y[block] = a\","));
}

TEST(Language, ItsAssemblyRunsTheSame) {
  Trial compiled(kSquares);
  ASSERT_OK(compiled.Run());
  const std::string assembly = Disassembler(compiled.machine().program()).Source();
  EXPECT_FALSE(IsKernel(assembly));
  Trial assembled(assembly);
  ASSERT_OK(assembled.Run());
  EXPECT_EQ(assembled.machine().cycles(), compiled.machine().cycles());
  EXPECT_TRUE(std::ranges::equal(assembled.machine().shared().first(32), compiled.Words("y")));
  EXPECT_EQ(compiled.Numbers("y")[31], 226);
}

TEST(Language, AKernelWithoutItsTypesIsNotTakenForAssembly) {
  EXPECT_ERROR(Trial("in x[16]\nout y[16]\ny[block] = x[block]").Open(), "line 1, column 4: expected a type");
}

TEST(Language, ReadsAFileAsWindowsSavesIt) {
  EXPECT_OK(Trial("\xef\xbb\xbf" + absl::StrReplaceAll(kSquares, {{"\n", "\r\n"}, {" ", "\t"}})).Run());
}

}  // namespace
}  // namespace simyard::sim::esca
