// Times every built-in workload, each run in a process of its own, with set-up, check and output included.
//
//   mapreduce PAPER|A15 UNITS MIB [WORKLOAD]   on every system
//   mapreduce cubes UNITS MIB [WORKLOAD]       on 1 to 64 cubes
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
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

// The cells of a row differ by their machines.
bool PrintRow(std::string_view workload, const std::vector<std::string>& machines, int64_t mebibytes) {
  std::printf("| `%s`, %ld MiB |", absl::AsciiStrToLower(workload).c_str(), mebibytes);
  for (const std::string& machine : machines) {
    if (fork() == 0) {
      PrintCell(absl::StrCat(machine, " mapreduce {workload: ", workload, " input {generate {size: ", mebibytes << 20,
                             "}}}"));
      _exit(0);
    }
    if (int status = 0; wait(&status) < 0 || status != 0) return false;
  }
  std::puts("");
  return true;
}

}  // namespace
}  // namespace simyard::sim::ndp

int main(int count, char** arguments) {
  QCHECK(count == 4 || count == 5) << "usage: mapreduce PAPER|A15|cubes UNITS MIB [WORKLOAD]";
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  const bool cubes = std::string_view(arguments[1]) == "cubes";
  const auto choices = cubes ? std::array{"1", "4", "16", "64"} : std::array{"HOST", "NDC", "NMR_NO_ATOMICS", "NMR"};
  std::vector<std::string> machines;
  std::printf("| Million instructions/s, CPU time, memory |");
  for (const char* choice : choices) {
    machines.push_back(absl::StrCat("units: ", arguments[2],
                                    cubes ? " cubes: " : absl::StrCat(" preset: ", arguments[1], " system: "), choice));
    std::printf(" `%s%s` |", cubes ? "cubes: " : "", absl::AsciiStrToLower(choice).c_str());
  }
  std::puts("\n|---|---|---|---|---|");
  for (const std::string_view workload : {"WORD_COUNT", "INVERTED_INDEX", "ADJ_LIST", "PAGE_RANK", "SORT"}) {
    if (count == 5 && workload != arguments[4]) continue;
    if (!simyard::sim::ndp::PrintRow(workload, machines, std::stoll(arguments[3]))) return 1;
  }
}
