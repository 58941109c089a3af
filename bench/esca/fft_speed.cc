// Times the simulation of double-precision FFTs beside FFTW computing them.
//
//   ./bazelw run //bench/esca:fft_speed [-- PRESET POINTS]
//
// "job" is all of Run but spectrum.csv. "rest" is what it takes beyond set-up and simulation: checking the spectrum,
// and giving memory back.
#include <fftw3.h>

#include <algorithm>
#include <cstdio>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "hwy/targets.h"
#include "sim/common/memory_job.h"
#include "sim/common/random.h"
#include "sim/esca/engine.h"
#include "sim/esca/session.h"

namespace simyard::sim::esca {
namespace {

// Counts artifacts' bytes as written without keeping them, so that no disk or string growth is timed.
class DiscardingJob : public MemoryJob, std::streambuf {
 public:
  std::ostream& Artifact(std::string_view /*name*/) override { return stream_; }

 private:
  std::streamsize xsputn(const char* /*bytes*/, std::streamsize size) override { return size; }
  std::ostream stream_{this};
};

double Milliseconds(auto work) {
  const absl::Time start = absl::Now();
  work();
  return absl::ToDoubleMilliseconds(absl::Now() - start);
}

// Of as many trials as fit in 0.3 s, and at least three.
double Median(auto trial) {
  std::vector<double> times;
  for (const absl::Time end = absl::Now() + absl::Milliseconds(300); times.size() < 3 || absl::Now() < end;) {
    times.push_back(trial());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

// With a measured plan, out of place, on warm buffers. Planning is not timed.
double FftwMilliseconds(int points) {
  fftw_complex* in = fftw_alloc_complex(points);
  fftw_complex* out = fftw_alloc_complex(points);
  fftw_set_timelimit(10);
  fftw_plan plan = fftw_plan_dft_1d(points, in, out, FFTW_FORWARD, FFTW_MEASURE);
  Random random(1);
  std::generate_n(&in[0][0], 2 * points, [&] { return random.Fraction() - 0.5; });
  const double time = Median([&] { return Milliseconds([&] { fftw_execute(plan); }); });
  fftw_destroy_plan(plan);
  fftw_free(in);
  fftw_free(out);
  return time;
}

// From the first instruction to the halt, on a fresh machine each time.
double SimulationMilliseconds(const EscaSpec& spec) {
  return Median([&] {
    DiscardingJob job;
    const auto session = *Session::Open(spec, job);
    return Milliseconds([&] {
      while (!session->machine().halted()) CHECK_OK(session->Advance(1 << 30));
    });
  });
}

double JobMilliseconds(const EscaSpec& spec) {
  DiscardingJob job;
  return Median([&] { return Milliseconds([&] { CHECK_OK(Run(spec, job)); }); });
}

void Compare(std::string_view preset, int points) {
  auto spec = Resolved<EscaSpec>(absl::StrFormat("preset: %s fft {points: %d}", absl::AsciiStrToUpper(preset), points));
  DiscardingJob job;
  CHECK_OK(Validate(spec, job));
  const double fftw = FftwMilliseconds(points);
  const double simulation = SimulationMilliseconds(spec);
  const double set_up = Median([&] {
    std::unique_ptr<Session> session;
    return Milliseconds([&] { session = *Session::Open(spec, job); });
  });
  const double with_csv = JobMilliseconds(spec);
  spec.mutable_fft()->set_write_spectrum(false);
  const double without_csv = JobMilliseconds(spec);
  hwy::SetSupportedTargetsForTest(HWY_SCALAR);
  const double scalar = SimulationMilliseconds(spec);
  hwy::SetSupportedTargetsForTest(0);
  absl::PrintF("%-14s %8d %8.4f %10.3f %7.1f %8.3f %8.3f %8.3f %8.3f %9.3f %6.1f\n", preset, points, fftw, simulation,
               simulation / fftw, set_up, without_csv - set_up - simulation, without_csv, with_csv, scalar,
               scalar / simulation);
  std::fflush(stdout);
}

}  // namespace
}  // namespace simyard::sim::esca

int main(int argc, char** argv) {
  absl::PrintF("Median milliseconds.\n%-14s %8s %8s %10s %7s %8s %8s %8s %8s %9s %6s\n", "preset", "points", "FFTW",
               "simulation", "x FFTW", "set-up", "rest", "job", "with CSV", "scalar", "gain");
  if (int points = 0; argc == 3 && absl::SimpleAtoi(argv[2], &points)) {
    simyard::sim::esca::Compare(argv[1], points);
    return 0;
  }
  for (const int points : {1 << 10, 1 << 16, 1 << 20}) {
    for (const char* preset : {"gpu_match_256", "cell_match_16"}) simyard::sim::esca::Compare(preset, points);
  }
}
