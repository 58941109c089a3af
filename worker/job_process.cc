#include "worker/job_process.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <fstream>
#include <map>
#include <new>
#include <optional>
#include <utility>

#include "absl/time/clock.h"
#include "base/digest.h"
#include "base/status.h"
#include "proto/runner.pb.h"
#include "sim/run.h"
#include "worker/pipe.h"

namespace simyard::worker {
namespace {

// A smaller artifact is kept with its result, which saves the server a sync.
constexpr size_t kLargestInlineBytes = 32 << 10;
constexpr size_t kMostInlineBytes = 1 << 20;  // Of one job, whose program may write many files.
constexpr size_t kLargestSpareBytes = 16 << 20;
constexpr size_t kLongestError = 4000;
constexpr absl::Duration kProgressPeriod = absl::Milliseconds(250);

// Keeps an artifact in memory until it is too large to go with its result, and from then on in a file.
class ArtifactStream : public std::ostream, private std::streambuf {
 public:
  // `spare` passes a file on from one job to the next, since writing over its pages is quicker than getting new ones.
  explicit ArtifactStream(std::optional<File>& spare) : std::ostream(this), spare_(spare) {}
  ~ArtifactStream() override {
    if (file_ && stored_bytes_ <= kLargestSpareBytes && lseek(file_->descriptor(), 0, SEEK_SET) == 0)
      spare_ = std::move(file_);
  }

  absl::Status Finish(Artifact& artifact, RunnerReply& reply, size_t& inline_room) {
    if (!file_ && status_.ok() && pending_.size() <= inline_room) {
      inline_room -= pending_.size();
      artifact.set_data(std::move(pending_));
      return absl::OkStatus();
    }
    Spill();
    RETURN_IF_ERROR(status_);
    if (ftruncate(file_->descriptor(), static_cast<off_t>(stored_bytes_)) != 0) return FileError(file_->ProcessPath());
    artifact.set_hash(digest_->Hex());
    (*reply.mutable_artifact_paths())[artifact.hash()] = file_->ProcessPath();
    return absl::OkStatus();
  }

 private:
  std::streamsize xsputn(const char* data, std::streamsize size) override {
    const std::string_view bytes(data, size);
    const bool large = bytes.size() > kLargestInlineBytes;
    if (!large) pending_ += bytes;
    if (large || pending_.size() > kLargestInlineBytes) Spill();
    if (large && status_.ok()) status_ = Store(bytes);
    return size;
  }

  int overflow(int letter) override {
    const char byte = static_cast<char>(letter);
    if (letter != EOF) xsputn(&byte, 1);
    return 0;
  }

  void Spill() {
    if (status_.ok()) status_ = Store(pending_);
    pending_.clear();
  }

  absl::Status Store(std::string_view bytes) {
    if (!file_) {
      ASSIGN_OR_RETURN(file_, spare_ ? *std::exchange(spare_, std::nullopt) : File::Anonymous());
      digest_.emplace();
    }
    stored_bytes_ += bytes.size();
    digest_->Add(bytes);
    return file_->Write(bytes);
  }

  std::optional<File>& spare_;
  std::string pending_;
  std::optional<File> file_;
  size_t stored_bytes_ = 0;
  std::optional<Sha256> digest_;
  absl::Status status_;
};

double CpuSeconds() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return absl::ToDoubleSeconds(absl::DurationFromTimespec(time));
}

Outcome::Kind KindOf(const absl::Status& error) {
  if (absl::IsUnavailable(error)) return Outcome::MEMORY_LIMIT;
  return absl::IsDataLoss(error) ? Outcome::WORKER_FAULT : Outcome::FAILED;
}

class PipedJob : public sim::Job {
 public:
  PipedJob(const RunnerRequest& request, Pipe& pipe, std::optional<File>& spare)
      : request_(request), pipe_(pipe), spare_(spare) {}

  // Large artifacts stay readable while this object lasts.
  RunnerReply Run() {
    cpu_at_start_ = CpuSeconds();
    const absl::Time start = last_progress_ = absl::Now();
    RunnerReply reply;
    Outcome& outcome = *reply.mutable_outcome();
    const auto fail = [&](Outcome::Kind kind, std::string_view error) {
      outcome.set_kind(kind);
      outcome.set_error(error.substr(0, kLongestError));
      outcome.clear_metrics();
    };
    try {
      const absl::Status status = Simulate(outcome);
      if (!status.ok()) fail(KindOf(status), status.message());
      size_t inline_room = kMostInlineBytes;
      for (auto& [name, stream] : artifacts_) {
        simyard::Artifact& artifact = *reply.mutable_artifacts()->add_files();
        artifact.set_name(name);
        fault_.Update(stream.Finish(artifact, reply, inline_room));
      }
    } catch (const std::bad_alloc&) {
      fail(Outcome::MEMORY_LIMIT, "the worker's machine has too little memory for this job");
    }
    if (!fault_.ok()) fail(Outcome::WORKER_FAULT, fault_.message());
    if (outcome.kind() > Outcome::FAILED) {
      reply.clear_artifacts();
      reply.clear_artifact_paths();
    }
    outcome.set_cpu_seconds(CpuSeconds() - cpu_at_start_);
    outcome.set_wall_seconds(absl::ToDoubleSeconds(absl::Now() - start));
    return reply;
  }

 private:
  absl::Status Simulate(Outcome& outcome) {
    const auto spec = sim::NewSpec();
    if (!spec->ParseFromString(request_.spec())) return BadInput("the job's spec is damaged");
    seed_ = sim::SeedOf(*spec);
    ASSIGN_OR_RETURN(std::vector<NamedValue> metrics, sim::Run(*spec, *this));
    outcome.mutable_metrics()->Add(std::make_move_iterator(metrics.begin()), std::make_move_iterator(metrics.end()));
    return absl::OkStatus();
  }

  uint64_t seed() const override { return seed_; }

  absl::StatusOr<std::unique_ptr<std::istream>> Open(const std::string& file) override {
    const auto path = request_.input_paths().find(file);
    if (path == request_.input_paths().end()) return BadInput("the spec names a file that was not uploaded with it");
    auto stream = std::make_unique<std::ifstream>(path->second, std::ios::binary);
    if (stream->is_open()) return stream;
    return fault_ = FileError(path->second);
  }

  std::ostream& Artifact(std::string_view name) override {
    return artifacts_.try_emplace(std::string(name), spare_).first->second;
  }

  // The worker cancels a job by ending this process.
  absl::Status Poll(double done) override {
    if (absl::Now() - last_progress_ < kProgressPeriod) return absl::OkStatus();
    last_progress_ = absl::Now();
    RunnerReply progress;
    progress.set_done(done);
    progress.set_cpu_seconds(CpuSeconds() - cpu_at_start_);
    return pipe_.Send(progress) ? absl::OkStatus() : absl::CancelledError("the worker is gone");
  }

  const RunnerRequest& request_;
  Pipe& pipe_;
  std::optional<File>& spare_;
  uint64_t seed_ = 0;
  double cpu_at_start_ = 0;
  absl::Time last_progress_;
  std::map<std::string, ArtifactStream> artifacts_;
  absl::Status fault_;
};

}  // namespace

int RunJobProcess() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "simyard-job");
  // When the machine runs out of memory, a job should go before the worker does.
  if (const auto score = File::Open("/proc/self/oom_score_adj", O_WRONLY); score.ok())
    score->Write("1000").IgnoreError();

  Pipe pipe(File(kPipeDescriptor, "the worker's pipe"));
  std::optional<File> spare;
  std::optional<PipedJob> job;
  for (RunnerRequest request;;) {
    const Pipe::Received received = pipe.Receive(request);
    if (received == Pipe::Received::kClosed) return 0;
    if (received == Pipe::Received::kNothingYet) continue;
    const RunnerReply reply = job.emplace(request, pipe, spare).Run();
    // What a large job freed must not count against the next one's limit.
    if (reply.outcome().cpu_seconds() > 0.05) malloc_trim(0);
    if (!pipe.Send(reply)) return 0;
  }
}

}  // namespace simyard::worker
