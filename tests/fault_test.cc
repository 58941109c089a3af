// Kills and pauses servers, workers and their children at random during a sweep. SIMYARD_FAULTS and SIMYARD_FAULT_SEED
// choose a longer or another run.

#include <csignal>
#include <cstdlib>

#include "absl/time/clock.h"
#include "base/testing.h"
#include "nlohmann/json.hpp"
#include "sim/common/random.h"
#include "tests/harness.h"

namespace simyard::harness {
namespace {

int FromEnvironment(const char* name, int otherwise) {
  const char* const value = std::getenv(name);
  return value == nullptr ? otherwise : std::stoi(value);
}

// Each point's parameters and metrics.
std::vector<nlohmann::json> Facts(const Finished& results) {
  std::vector<nlohmann::json> facts;
  for (const nlohmann::json& row : results.Rows()) facts.push_back({row["state"], row["params"], row["metrics"]});
  return facts;
}

TEST(Faults, ASweepEndsWithTheResultsOfAnUndisturbedRun) {
  constexpr int kFaultsInSweep = 20;
  const int faults = FromEnvironment("SIMYARD_FAULTS", kFaultsInSweep);
  sim::Random random(FromEnvironment("SIMYARD_FAULT_SEED", 1));
  const auto nap = [&](int most_ms) { absl::SleepFor(absl::Milliseconds(random.Below(most_ms))); };
  Lab lab;
  std::unique_ptr<Process> workers[] = {lab.StartWorker(), lab.StartWorker()};
  const std::string spec = MeshSweep(600, 100) + "---\n" + MeshSweep(200, 100'000);

  // Whenever the queue runs low another copy of the sweep is added, so that every fault meets work under way.
  std::vector<std::string> sweeps;
  for (int fault = 0; fault < faults; ++fault) {
    if (lab.Metric("simyard_jobs_queued") < 50) sweeps.push_back(lab.Submit(spec, {"--no-cache"}));
    nap(150);
    auto& worker = workers[random.Below(2)];
    const auto pause = [&](const Process& process) {
      process.Signal(SIGSTOP);
      nap(faults > kFaultsInSweep && random.Below(10) == 0 ? 15'000 : 300);
      process.Signal(SIGCONT);
    };
    switch (random.Below(7)) {
      case 0:
        lab.StartServer();
        // Mostly let it hand out work again before the next fault.
        nap(4000);
        break;
      case 1:
        pause(*lab.server);
        break;
      case 2:
        worker = lab.StartWorker();
        break;
      case 3:
        worker->Signal(SIGTERM);
        worker->Wait();
        worker = lab.StartWorker();
        break;
      case 4:
        pause(*worker);
        break;
      case 5:
        for (const pid_t child : worker->Children()) kill(child, SIGKILL);
        break;
      default:
        // A client that dies while it submits leaves a whole sweep or none.
        const auto client = StartSimyard(lab.scratch, {"submit", "spec.yaml", "--access", "lab/admin.access"});
        nap(40);
    }
  }

  const auto expected = Facts(Simyard(lab.scratch, {"run", "spec.yaml", "--format", "jsonl"}).Succeeded());
  ASSERT_EQ(expected.size(), 800);
  for (int id = 1; lab.Admin({"status", std::to_string(id)}).status == 0 || id <= std::stoi(sweeps.back()); ++id) {
    const std::string sweep = std::to_string(id);
    const Finished watched = lab.Admin({"watch", sweep});
    if (watched.status == 2 && !std::ranges::contains(sweeps, sweep)) continue;
    EXPECT_EQ(watched.status, 0) << watched.err;
    EXPECT_TRUE(Facts(lab.Admin({"results", sweep, "--format", "jsonl"})) == expected) << "sweep " << sweep;
  }
}

}  // namespace
}  // namespace simyard::harness
