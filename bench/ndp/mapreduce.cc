// Times every built-in workload on every system, each in a process of its own, with set-up, check and output included.
//
//   mapreduce PAPER|A15 UNITS MIB [WORKLOAD]
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

#include "absl/strings/ascii.h"
#include "sim/common/memory_job.h"
#include "sim/ndp/engine.h"

namespace simyard::sim::ndp {
namespace {

class DiscardingJob : public MemoryJob {
  std::ostream& Artifact(std::string_view /*name*/) override { return nowhere_; }

  std::ofstream nowhere_{"/dev/null"};
};

void PrintCell(const std::string& spec) {
  DiscardingJob job;
  const absl::StatusOr<NdpMetrics> metrics = Run(Resolved<NdpSpec>(spec), job);
  QCHECK_OK(metrics.status());
  rusage used;
  getrusage(RUSAGE_SELF, &used);
  const double seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  std::printf(" %.0f, %.1f s, %ld MiB |", metrics->instructions() / seconds / 1e6, seconds, used.ru_maxrss >> 10);
}

}  // namespace
}  // namespace simyard::sim::ndp

int main(int count, char** arguments) {
  QCHECK(count == 4 || count == 5) << "usage: mapreduce PAPER|A15 UNITS MIB [WORKLOAD]";
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  std::puts(
      "| Million instructions/s, CPU time, memory | `host` | `ndc` | `nmr_no_atomics` | `nmr` "
      "|\n|---|---|---|---|---|");
  for (const std::string_view workload : {"WORD_COUNT", "INVERTED_INDEX", "ADJ_LIST", "PAGE_RANK", "SORT"}) {
    if (count == 5 && workload != arguments[4]) continue;
    std::printf("| `%s`, %s MiB |", absl::AsciiStrToLower(workload).c_str(), arguments[3]);
    for (const char* system : {"HOST", "NDC", "NMR_NO_ATOMICS", "NMR"}) {
      if (fork() == 0) {
        simyard::sim::ndp::PrintCell(absl::StrCat("preset: ", arguments[1], " units: ", arguments[2],
                                                  " system: ", system, " mapreduce {workload: ", workload,
                                                  " input {generate {size: ", std::stoll(arguments[3]) << 20, "}}}"));
        return 0;
      }
      if (int status = 0; wait(&status) < 0 || status != 0) return 1;
    }
    std::puts("");
  }
}
