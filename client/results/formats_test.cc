#include "base/status.h"
#include "base/testing.h"
#include "client/results/analysis.h"
#include "google/protobuf/text_format.h"
#include "nlohmann/json.hpp"

namespace simyard::client {
namespace {

constexpr char kRows[] = R"pb(
  rows {
    point: 0
    state: SUCCEEDED
    cached: true
    label {
      name: "=cmd(\"a,b\")\033\377"
      params { name: "noc.traffic.load" real: 0.1 }
      params { name: "seed" large_integer: 18446744073709551615 }
    }
    outcome {
      metrics { name: "accepted_load" real: 0.30000000000000004 }
      metrics { name: "saturated" flag: false }
      metrics { name: "flit_hops" integer: 12 }
      cpu_seconds: 0.5
    }
  }
  rows {
    point: 1
    state: FAILED
    label {
      name: "=cmd(\"a,b\")\033\377"
      params { name: "noc.traffic.load" real: 0.25 }
    }
    outcome { kind: FAILED error: "@deadlock\nhere" }
  }
)pb";

absl::StatusOr<std::string> Written(Format format, const std::vector<std::string>& metrics = {}) {
  RowPage page;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(kRows, &page));
  Sheet sheet;
  for (const Row& row : page.rows()) sheet.Add(row);
  ASSIGN_OR_RETURN(const View view, Analysis{.metrics = metrics}.Of(sheet));
  std::string text;
  RETURN_IF_ERROR(WriteRows(7, view, format, [&](std::string_view part) { text += part; }));
  return text;
}

TEST(Rows, JsonReadsBackExactly) {
  const nlohmann::json rows = nlohmann::json::parse(*Written(Format::kJson));
  EXPECT_EQ(rows[0]["sweep"], "7");
  EXPECT_EQ(rows[0]["name"], "=cmd(\"a,b\")\033\uFFFD");
  EXPECT_EQ(rows[0]["params"]["seed"], UINT64_MAX);
  EXPECT_EQ(rows[0]["metrics"],
            nlohmann::json({{"accepted_load", 0.1 + 0.2}, {"saturated", false}, {"flit_hops", 12}}));
  EXPECT_FALSE(rows[0].contains("error"));
  EXPECT_EQ(rows[1]["error"], "@deadlock\nhere");
}

TEST(Rows, CsvKeepsUsersTextFromBeingAFormula) {
  EXPECT_EQ(*Written(Format::kCsv, {"flit_hops", "accepted_load"}),
            "sweep,point,name,state,cached,noc.traffic.load,seed,flit_hops,accepted_load,cpu_seconds,error\n"
            "7,0,\"'=cmd(\"\"a,b\"\")?\uFFFD\",succeeded,true,0.1,18446744073709551615,12,0.30000000000000004,0.5,\n"
            "7,1,\"'=cmd(\"\"a,b\"\")?\uFFFD\",failed,false,0.25,,,,0,\"'@deadlock\nhere\"\n");
}

TEST(Rows, ATableShowsSweptKeysAndMainMetrics) {
  EXPECT_EQ(*Written(Format::kTable),
            "=cmd(\"a,b\")?\377\n"
            "point  load                  seed  accepted_load  saturated\n"
            "    0   0.1  18446744073709551615         0.3000  no\n"
            "    1  0.25                     -  failed: @deadlock?here\n");
}

TEST(Rows, MarkdownAndLatexKeepUsersTextAsText) {
  Table table({"a_b", "n"});
  table.Add({"|*x*| <b> [l](http://www.e) `c` _u_ $m$\n#", "1.5 ± 0.1"});
  table.Add({"[1] \\input{f} 5% ^^41 ~ a&b --"}, "gone");
  EXPECT_EQ(table.ToString(Markup::kMarkdown, "<t>"),
            R"(### \<t\>

| a_b | n |
|---|--:|
| \|\*x\*\| \<b\> \[l\](http\://www\.e) \`c\` \_u\_ \$m\$?\# | 1.5 ± 0.1 |
| \[1\] \\input{f} 5% ^^41 \~ a\&b -- | gone |
)");
  EXPECT_THAT(table.ToString(Markup::kLatex, "two\nlines"),
              testing::AllOf(
                  testing::StartsWith("% two?lines\n\\begin{tabular}{lr}\n\\toprule\na\\_b & n \\\\\n"),
                  testing::HasSubstr(R"(\$m\$?\# & 1.5 $\pm$ 0.1 \\)"),
                  testing::HasSubstr(R"({[}1] \textbackslash{}input\{f\} 5\% \textasciicircum{}\textasciicircum{}41 )"
                                     R"(\textasciitilde{} a\&b -{}-{} & \multicolumn{1}{l}{gone} \\)")));
}

TEST(Rows, AnUnknownMetricGetsASuggestion) {
  EXPECT_ERROR(Written(Format::kJsonLines, {"flithops"}), "did you mean flit_hops?");
}

}  // namespace
}  // namespace simyard::client
