// Times the service through a real server and worker on loopback, with full sync. docs/service.md has the method.
//
//   ./bazelw run //bench/service:speed -- jobs [/path/to/python]   tiny jobs, beside Dask if that Python has it
//   ./bazelw run //bench/service:speed -- store                    a million stored jobs
//   ./bazelw run //bench/service:speed -- files                    1 GiB each way
//   ./bazelw run //bench/service:speed -- workers N JOB_SECONDS    N simulated workers

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "absl/log/check.h"
#include "absl/log/initialize.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "base/digest.h"
#include "client/sweeps.h"
#include "rpc/access_file.h"
#include "tests/harness.h"
#include "worker/worker.h"

namespace simyard::harness {
namespace {

constexpr int kLatencyTrials = 51;
constexpr int kPageRows = 500;  // Few enough to fit a page's limit in bytes.

constexpr char kDaskProgram[] = R"(
import dask, statistics, sys, time
from distributed import Client, LocalCluster
if __name__ == "__main__":
    if sys.argv[1] == "unqueued":
        dask.config.set({"distributed.scheduler.worker-saturation": float("inf")})
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None,
                      scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}) as cluster, Client(cluster) as client:
        client.gather(client.map(abs, range(-200, 0)))
        start = time.perf_counter()
        client.gather(client.map(abs, range(10000)))
        rate = 10000 / (time.perf_counter() - start)
        waits = []
        for i in range(51):
            time.sleep(0.02)
            start = time.perf_counter()
            client.submit(abs, 20000 + i).result()
            waits.append(time.perf_counter() - start)
        print(rate, statistics.median(waits))
)";

std::string TinyJobs(int64_t count, int64_t first_seed = 1) {
  return absl::StrFormat(
      "noc: {mesh: {width: 2, height: 1}, traffic: {warmup_cycles: 0, measure_cycles: 20}}\n"
      "sweep: {matrix: {seed: {from: %d, to: %d, step: 1}}}",
      first_seed, first_seed + count - 1);
}

double SecondsOf(absl::FunctionRef<void()> work) {
  const absl::Time start = absl::Now();
  work();
  return absl::ToDoubleSeconds(absl::Now() - start);
}

double MedianOf(absl::FunctionRef<double(int trial)> seconds) {
  std::vector<double> times;
  for (int trial = 0; trial < kLatencyTrials; ++trial) {
    absl::SleepFor(absl::Milliseconds(20));
    times.push_back(seconds(trial));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

std::unique_ptr<rpc::Connection> Connect(const Lab& lab, const std::string& access = "lab/admin.access") {
  return rpc::Connection::Remote(rpc::ReadAccessFile(lab.scratch / access).value(),
                                 {.first_patience = absl::Minutes(1)});
}

double Megabytes(const Process& process) { return static_cast<double>(PeakMemoryBytes(process.pid())) / 1e6; }

void TimeJobs(const char* python) {
  const Lab lab;
  const auto worker = lab.StartWorker({"--slots", "2"});
  lab.Submit(TinyJobs(200, 2'000'000), {"--wait"});
  constexpr int kJobs = 100'000;
  const double rate = kJobs / SecondsOf([&] {
                        lab.Admin({"run", lab.scratch.Write("many.yaml", TinyJobs(kJobs)), "--access",
                                   "lab/admin.access", "--format", "jsonl"})
                            .Succeeded();
                      });

  const auto connection = Connect(lab);
  const double connected = MedianOf([&](int trial) {
    const Path spec = lab.scratch.Write("one.yaml", TinyJobs(1, 3'000'000 + trial));
    return SecondsOf([&] {
      const Sweep sweep = client::Submit(*connection, client::PlanSpec(spec, {}).value(), {}).value();
      ListRowsRequest rows;
      rows.set_sweep(client::Follow(*connection, sweep).value().id());
      CHECK_EQ(connection->Call<RowPage>(rows).value().rows(0).state(), Row::SUCCEEDED);
    });
  });
  const double command = MedianOf([&](int trial) {
    return lab.Admin({"submit", lab.scratch.Write("one.yaml", TinyJobs(1, 4'000'000 + trial)), "--wait"})
        .Succeeded()
        .seconds;
  });
  absl::PrintF("Simyard: %.0f jobs/s; one job in %.1f ms from a connected client, %.1f ms as a whole command\n", rate,
               1e3 * connected, 1e3 * command);
  if (python == nullptr) return;

  // By default Dask holds tasks back from a worker, which is much slower for tiny ones.
  for (const char* setting : {"default", "unqueued"}) {
    const std::string out =
        Process({python, lab.scratch.Write("peer.py", kDaskProgram), setting}, {.directory = lab.scratch.path()})
            .Wait()
            .Succeeded()
            .out;
    size_t used = 0;
    const double peer_rate = std::stod(out, &used);
    absl::PrintF("Dask, %s: %.0f tasks/s; one task in %.1f ms from a connected client; ratio %.1f\n", setting,
                 peer_rate, 1e3 * std::stod(out.substr(used)), rate / peer_rate);
  }
}

void TimeStore() {
  const Lab lab;
  const auto worker = lab.StartWorker({"--slots", "2"});
  std::string sweep;
  const double submit = SecondsOf([&] { sweep = lab.Submit(TinyJobs(1'000'000)); });
  const double run = lab.Admin({"watch", sweep}).Succeeded().seconds;
  const auto connection = Connect(lab);
  ListRowsRequest page;
  page.set_sweep(std::stoll(sweep));
  page.set_limit(kPageRows);
  const double page_seconds = MedianOf([&](int trial) {
    page.set_first_point(19'000 * trial);
    return SecondsOf([&] { CHECK_EQ(connection->Call<RowPage>(page).value().rows_size(), kPageRows); });
  });
  const double status = MedianOf([&](int) { return lab.Admin({"status", sweep}).Succeeded().seconds; });
  const double results = lab.Admin({"results", sweep, "--format", "jsonl"}).Succeeded().seconds;
  absl::PrintF(
      "submit %.1f s, run %.1f s, status command %.0f ms, page of %d rows %.1f ms, all results %.1f s, server's peak "
      "%.0f MB, store %.0f MB\n",
      submit, run, 1e3 * status, kPageRows, 1e3 * page_seconds, results, Megabytes(*lab.server),
      static_cast<double>(std::filesystem::file_size(lab.scratch / "lab/simyard.db")) / 1e6);
}

void TimeFiles() {
  const Lab lab;
  const std::string block(1 << 20, 'x');
  Sha256 digest;
  {
    std::ofstream file(lab.scratch / "large");
    for (int i = 0; i < 1024; ++i) {
      digest.Add(block);
      file << block;
    }
  }
  const rpc::Connection::LocalFile file{digest.Hex(), lab.scratch / "large"};
  const auto connection = Connect(lab);
  const double up = SecondsOf([&] { CHECK_OK(connection->Upload({&file, 1}, {})); });
  const double down = SecondsOf([&] { CHECK_OK(connection->Download(file.hash, File::Anonymous().value(), {})); });
  absl::PrintF("1 GiB up in %.1f s and down in %.1f s; peak memory: server %.0f MB, client %.0f MB\n", up, down,
               Megabytes(*lab.server), static_cast<double>(PeakMemoryBytes(getpid())) / 1e6);
}

// A real worker of one slot, on a connection of its own, that sleeps in place of simulating.
void PretendToWork(const Lab& lab, absl::Duration job_time, const std::stop_token& stop) {
  const auto sleep = [&] {
    absl::SleepFor(job_time);
    RunnerReply reply;
    reply.mutable_outcome()->set_cpu_seconds(absl::ToDoubleSeconds(job_time));
    return reply;
  };
  CHECK_OK(
      worker::RunWorker(*Connect(lab, "lab/worker.access"), {.slots = 1, .memory = 1 << 30, .stand_in = sleep}, stop));
}

double CpuSecondsOf(const Process& process) {
  clockid_t clock = 0;
  timespec time{};
  CHECK(clock_getcpuclockid(process.pid(), &clock) == 0 && clock_gettime(clock, &time) == 0);
  return absl::ToDoubleSeconds(absl::DurationFromTimespec(time));
}

void TimeWorkers(int count, double job_seconds) {
  constexpr double kSeconds = 10;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  const Lab lab;
  std::stop_source stop;
  std::vector<std::jthread> workers;
  workers.reserve(count);
  for (int i = 0; i < count; ++i)
    workers.emplace_back([&] { PretendToWork(lab, absl::Seconds(job_seconds), stop.get_token()); });
  CHECK(Eventually([&] { return lab.Metric("simyard_workers") == count; }));
  const auto connection = Connect(lab);
  GetSweepRequest sweep;
  sweep.set_sweep(std::stoll(lab.Submit(TinyJobs(200'000))));
  const auto stored = [&] { return connection->Call<Sweep>(sweep).value().succeeded(); };
  absl::SleepFor(absl::Seconds(2 + job_seconds / 2));
  const int64_t before = stored();
  const absl::Time start = absl::Now();
  const double cpu_before = CpuSecondsOf(*lab.server);
  absl::SleepFor(absl::Seconds(kSeconds));
  const int64_t after = stored();
  const double rate = static_cast<double>(after - before) / absl::ToDoubleSeconds(absl::Now() - start);
  absl::PrintF(
      "%d workers with %g s jobs: %.0f jobs/s, %.0f%% of the ideal; the server used %.2f processors and %.0f MB\n",
      count, job_seconds, rate, 100 * rate * job_seconds / count, (CpuSecondsOf(*lab.server) - cpu_before) / kSeconds,
      Megabytes(*lab.server));
  stop.request_stop();
}

}  // namespace
}  // namespace simyard::harness

int main(int argc, char** argv) {
  absl::InitializeLog();
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  const std::string mode = argc > 1 ? argv[1] : "jobs";
  if (mode == "jobs") {
    simyard::harness::TimeJobs(argc > 2 ? argv[2] : nullptr);
  } else if (mode == "store") {
    simyard::harness::TimeStore();
  } else if (mode == "files") {
    simyard::harness::TimeFiles();
  } else {
    QCHECK(mode == "workers" && argc == 4) << "expected jobs [PYTHON], store, files, or workers N JOB_SECONDS";
    simyard::harness::TimeWorkers(std::stoi(argv[2]), std::stod(argv[3]));
  }
}
