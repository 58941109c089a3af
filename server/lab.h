// The state of a running server, and the calls of service.proto on it. service.cc checks who is calling.
#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "proto/messages.pb.h"
#include "server/accounts.h"
#include "server/certificates.h"
#include "server/database.h"
#include "server/file_store.h"
#include "server/monitor.h"
#include "server/roster.h"
#include "server/scheduler.h"
#include "server/sweep_store.h"

namespace simyard::server {

// A number that only rises, for calls to wait on.
class Signal {
 public:
  void Raise(uint64_t value);
  // Returns when the number is above `seen`, or at the deadline.
  void Await(uint64_t seen, absl::Time deadline);

 private:
  absl::Mutex mutex_;
  absl::CondVar raised_;
  uint64_t value_ ABSL_GUARDED_BY(mutex_) = 0;
};

struct Lab {
  static absl::StatusOr<std::unique_ptr<Lab>> Open(const Path& directory);

  Lab(Path directory, std::unique_ptr<Database> database, FileStore files);

  // The database's Read and Write, which then wake the calls that wait on the scheduler.
  absl::Status Read(Database::Work work);
  absl::Status Write(Database::Work work);
  // Ends all waiting.
  void Close();

  // In Read or Write: a sweep, with what is running.
  absl::StatusOr<Sweep> Describe(int64_t id);
  Monitor::Snapshot Snapshot();
  absl::Status RenewCertificate();

  const Path directory;
  const std::unique_ptr<Database> database;
  const FileStore files;
  const Certificates certificates;
  Monitor monitor;
  Accounts accounts;
  // As browsers name it, and with its scheme and port. Set before any call comes; empty if there is no dashboard.
  std::string dashboard_host;
  std::string dashboard;

  // Guarded by the database's lock.
  SweepStore sweeps;
  Roster roster;
  Scheduler scheduler;
  // Where clients reach the server. Empty while it has only its private socket.
  Access public_access;

  Signal openings;
  Signal endings;
  std::atomic<bool> closed = false;
  // While set, shared workers get no jobs, so that those which ran some before a restart can claim them first.
  std::atomic<bool> reclaiming = false;
  std::atomic<int> backups = 0;  // Under way.
  std::atomic<double> certificate_expires = 0;
};

struct Caller : Account {
  // Whether it has hung up.
  std::function<bool()> gone = [] { return false; };
};

absl::StatusOr<MissingFilesReply> Handle(Lab& lab, const Caller& caller, const MissingFilesRequest& request);
absl::StatusOr<Sweep> Handle(Lab& lab, const Caller& caller, const SubmitRequest& request);
absl::StatusOr<Sweep> Handle(Lab& lab, const Caller& caller, const GetSweepRequest& request);
absl::StatusOr<SweepList> Handle(Lab& lab, const Caller& caller, const ListSweepsRequest& request);
absl::StatusOr<RowPage> Handle(Lab& lab, const Caller& caller, const ListRowsRequest& request);
absl::StatusOr<DashboardLinkReply> Handle(Lab& lab, const Caller& caller, const DashboardLinkRequest& request);
absl::StatusOr<Sweep> Handle(Lab& lab, const Caller& caller, const RepeatRequest& request);
absl::StatusOr<Sweep> Handle(Lab& lab, const Caller& caller, const CancelRequest& request);
absl::StatusOr<Sweep> Handle(Lab& lab, const Caller& caller, const RetryRequest& request);
absl::StatusOr<RemoveReply> Handle(Lab& lab, const Caller& caller, const RemoveRequest& request);

absl::StatusOr<LeaseReply> Handle(Lab& lab, const Caller& caller, const LeaseRequest& request);
absl::StatusOr<ReportReply> Handle(Lab& lab, const Caller& caller, const ReportRequest& request);
absl::StatusOr<WorkerList> Handle(Lab& lab, const Caller& caller, const ListWorkersRequest& request);
absl::StatusOr<WorkerList> Handle(Lab& lab, const Caller& caller, const DrainRequest& request);

absl::StatusOr<Access> Handle(Lab& lab, const Caller& caller, const AddTokenRequest& request);
absl::StatusOr<Done> Handle(Lab& lab, const Caller& caller, const RevokeRequest& request);
absl::StatusOr<Done> Handle(Lab& lab, const Caller& caller, const SetQuotaRequest& request);
absl::StatusOr<AccountList> Handle(Lab& lab, const Caller& caller, const ListAccountsRequest& request);
absl::StatusOr<RenewCertificateReply> Handle(Lab& lab, const Caller& caller, const RenewCertificateRequest& request);
// Sends a copy of the store, its files and its keys, with the database last.
absl::Status Backup(Lab& lab, absl::FunctionRef<absl::Status(const FileChunk&)> send);

// The time at which a call that asks to wait for `seconds` answers.
absl::Time WaitDeadline(double seconds);

// Runs work that gives a value through `run`, which is Lab::Read or Lab::Write.
template <typename Work>
auto Locked(Lab& lab, absl::Status (Lab::*run)(Database::Work), Work work) -> decltype(work()) {
  decltype(work()) result = absl::UnknownError("");
  absl::Status status = (lab.*run)([&] { return (result = work()).status(); });
  if (!status.ok()) return status;
  return result;
}

}  // namespace simyard::server
