#include "server/lab.h"

#include <algorithm>
#include <limits>

#include "base/status.h"
#include "server/store_directory.h"

namespace simyard::server {
namespace {

constexpr double kLongestWaitSeconds = 5;

absl::Status ThenWake(Lab& lab, absl::Status (Database::*run)(Database::Work), Database::Work work) {
  uint64_t openings = 0;
  uint64_t endings = 0;
  absl::Status status = (*lab.database.*run)([&] {
    absl::Status result = work();
    openings = lab.scheduler.openings();
    endings = lab.scheduler.endings();
    return result;
  });
  lab.openings.Raise(openings);
  lab.endings.Raise(endings);
  return status;
}

}  // namespace

void Signal::Raise(uint64_t value) {
  const absl::MutexLock lock(mutex_);
  if (value <= value_) return;
  value_ = value;
  raised_.SignalAll();
}

void Signal::Await(uint64_t seen, absl::Time deadline) {
  const absl::MutexLock lock(mutex_);
  while (value_ <= seen && !raised_.WaitWithDeadline(&mutex_, deadline)) {
  }
}

absl::Time WaitDeadline(double seconds) {
  return absl::Now() + absl::Seconds(seconds > 0 ? std::min(seconds, kLongestWaitSeconds) : 0);
}

absl::StatusOr<std::unique_ptr<Lab>> Lab::Open(const Path& directory) {
  ASSIGN_OR_RETURN(auto database, Database::Open(directory / kDatabaseName));
  ASSIGN_OR_RETURN(FileStore files, FileStore::Open(directory / kFilesName));
  auto lab = std::make_unique<Lab>(directory, std::move(database), std::move(files));
  const auto reload = [&lab = *lab] {
    lab.accounts.Reload();
    lab.scheduler.Reload();
  };
  lab->database->SetHooks({.rolled_back =
                               [&lab = *lab, reload] {
                                 lab.monitor.CommitFailed();
                                 reload();
                               },
                           .committed = [&lab = *lab](double seconds) { lab.monitor.Committed(seconds); }});
  RETURN_IF_ERROR(lab->Read([&] {
    reload();
    return absl::OkStatus();
  }));
  return lab;
}

Lab::Lab(Path directory, std::unique_ptr<Database> database, FileStore files)
    : directory(std::move(directory)),
      database(std::move(database)),
      files(std::move(files)),
      certificates(this->directory / kKeysName),
      accounts(*this->database),
      sweeps(*this->database),
      scheduler(*this->database, sweeps, accounts, roster, monitor) {}

absl::Status Lab::Read(Database::Work work) { return ThenWake(*this, &Database::Read, work); }
absl::Status Lab::Write(Database::Work work) { return ThenWake(*this, &Database::Write, work); }

void Lab::Close() {
  closed = true;
  openings.Raise(std::numeric_limits<uint64_t>::max());
  endings.Raise(std::numeric_limits<uint64_t>::max());
}

absl::StatusOr<Sweep> Lab::Describe(int64_t id) {
  ASSIGN_OR_RETURN(Sweep sweep, sweeps.Get(id));
  scheduler.Describe(sweep);
  return sweep;
}

Monitor::Snapshot Lab::Snapshot() {
  std::error_code ignored;
  Monitor::Snapshot snapshot{.free_bytes = static_cast<int64_t>(std::filesystem::space(directory, ignored).available),
                             .certificate_expires = certificate_expires};
  Read([&] {
    snapshot.workers = roster.List();
    for (const int64_t id : scheduler.ActiveSweeps()) {
      ASSIGN_OR_RETURN(snapshot.sweeps.emplace_back(), Describe(id));
    }
    return absl::OkStatus();
  }).IgnoreError();
  return snapshot;
}

absl::Status Lab::RenewCertificate() {
  ASSIGN_OR_RETURN(certificate_expires, certificates.Renew(dashboard_host));
  return absl::OkStatus();
}

}  // namespace simyard::server
