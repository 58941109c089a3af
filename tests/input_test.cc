// Input files on their way from the command line to an engine, and the memory that they take.

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "nlohmann/json.hpp"
#include "tests/harness.h"

namespace simyard::harness {
namespace {

using testing::HasSubstr;

Finished Shell(const Scratch& scratch, const std::string& script) {
  return Process({"/bin/sh", "-ec", script, Runfile("simyard")}, {.directory = scratch.path()}).Wait();
}

TEST(CompressedInput, GivesThePlainFilesResultInEveryEngine) {
  const Scratch scratch;
  scratch.Write("packets", "cycle,source,destination,flits\n0,0,5,4\n3,2,9,1\n");
  scratch.Write("edges", "source,target\n1,2\n2,3\n3,1\n");
  scratch.Write("signal", "re,im\n1,0\n2,0\n3,0\n4,1\n");
  for (const std::string ending : {"", ".gz"}) {
    scratch.Write("spec" + ending + ".yaml",
                  absl::StrCat("noc: {trace: {file: packets", ending, "}}\n---\n",
                               "ndp: {mapreduce: {workload: page_rank, input: {file: edges", ending, "}}}\n---\n",
                               "esca: {fft: {points: 4, input: {file: signal", ending, "}}}\n"));
  }
  const auto plain = Shell(scratch, "$0 run - --format jsonl <spec.yaml");
  const auto packed = Shell(scratch, "gzip packets edges signal spec.gz.yaml; $0 run spec.gz.yaml.gz --format jsonl");
  const auto metrics = [](const Finished& run) {
    std::vector<nlohmann::json> rows = run.Succeeded().Rows();
    for (nlohmann::json& row : rows) row = row.at("metrics");
    return rows;
  };
  EXPECT_EQ(metrics(plain).size(), 3);
  EXPECT_EQ(metrics(packed), metrics(plain));
}

TEST(CompressedInput, ThatIsCutShortOrTooLargeIsRefused) {
  const Scratch scratch;
  scratch.Write("spec.yaml", "ndp: {memory: {capacity: 4MiB}, mapreduce: {workload: sort, input: {file: keys.gz}}}\n");
  const Finished cut = Shell(scratch, "seq 90000 | gzip | head -c 100000 >keys.gz; $0 run spec.yaml");
  EXPECT_EQ(cut.status, 2);
  EXPECT_THAT(cut.err, HasSubstr("keys.gz: the file is damaged, cut short"));
  EXPECT_THAT(Shell(scratch, "yes 1 | head -n 600000 | gzip >keys.gz; $0 run spec.yaml").err, HasSubstr("too big"));
  EXPECT_THAT(Shell(scratch, "yes '#' | head -c 5000000 | gzip >spec.gz; $0 run spec.gz").err,
              HasSubstr("unpacks to more than the limit"));
}

TEST(LargeInput, ATraceIsCheckedWithoutHoldingItsRows) {
  const Scratch scratch;
  scratch.Write("spec.yaml", "noc: {trace: {file: packets}}\n");
  const Finished checked = Shell(
      scratch, "{ echo cycle,src,dst,flits; yes 0,0,1,1 | head -n 8000000; } >packets; $0 run spec.yaml --dry-run");
  EXPECT_LT(checked.Succeeded().peak_bytes, 8'000'000 * 12);
}

TEST(LargeInput, ForAProgramIsRefusedBeforeItIsQueued) {
  const Scratch scratch;
  scratch.Write("spec.yaml", "ndp: {program: {elf: spec.yaml, files: [zeros]}}\n");
  const Finished refused = Shell(scratch, "truncate -s 2049M zeros; $0 run spec.yaml --dry-run");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("zeros: the program's input files are larger than the limit of 2 GiB"));
}

TEST(TooLittleMemory, EndsACommandWithAMessage) {
  const Scratch scratch;
  scratch.Write("spec.yaml", "noc: {}\nsweep: {matrix: {seed: {from: 1, to: 1000000, step: 1}}}\n");
  const Finished capped = Shell(scratch, "ulimit -d 100000; $0 run spec.yaml --dry-run");
  EXPECT_EQ(capped.status, 3);
  EXPECT_THAT(capped.err, HasSubstr("error: out of memory"));
}

TEST(TooLittleMemory, IsNotStoredAsAPointsResult) {
  const Scratch scratch;
  scratch.Write("spec.yaml",
                "ndp: {memory: {capacity: 32GiB}, mapreduce: {workload: sort, input: {generate: {size: 4KiB}}}}\n");
  EXPECT_THAT(Shell(scratch, "ulimit -d 16000000; $0 run spec.yaml --format jsonl").out, HasSubstr("`ulimit -d`"));
  EXPECT_EQ(Shell(scratch, "$0 run spec.yaml --format jsonl").Rows().at(0)["state"], "succeeded");
}

}  // namespace
}  // namespace simyard::harness
