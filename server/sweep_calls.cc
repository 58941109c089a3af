// The calls with which users submit, follow and change sweeps.

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "base/host.h"
#include "base/status.h"
#include "rpc/protocol.h"
#include "server/lab.h"
#include "web/dashboard.h"

namespace simyard::server {
namespace {

constexpr int kMostSweepsListed = 1000;
// A link may end up in a log, or in a browser's history.
constexpr absl::Duration kLinkLife = absl::Hours(1);
constexpr int kHighestPriority = 100;
constexpr size_t kMostLabelBytes = 1 << 16;

absl::Status CheckLimits(const Limits& limits) {
  return limits.seconds() >= 0 && limits.memory_bytes() >= 0 ? absl::OkStatus()
                                                             : BadInput("a limit cannot be negative");
}

absl::Status CheckPart(Lab& lab, const SubmitRequest& part) {
  if (part.total_points() > rpc::kMostPoints) return BadInput("a sweep has at most ", rpc::kMostPoints, " points");
  if (part.points().empty() || part.total_points() < 1 || part.first_point() < 0 ||
      part.first_point() > part.total_points() - part.points_size()) {
    return BadInput("a part's points must lie within its sweep");
  }
  if (part.request_id().empty() ||
      std::max(part.request_id().size(), part.options().name().size()) > rpc::kMostNameBytes) {
    return BadInput("a sweep needs a request id, and a name of at most ", rpc::kMostNameBytes, " bytes");
  }
  if (part.options().priority() < -kHighestPriority || part.options().priority() > kHighestPriority) {
    return BadInput("expected a priority from ", -kHighestPriority, " to ", kHighestPriority);
  }
  RETURN_IF_ERROR(CheckLimits(part.options().limits()));
  absl::flat_hash_set<std::string_view> inputs;
  Label label;
  for (const SubmitRequest::Point& point : part.points()) {
    const Task& task = point.task();
    if (task.fingerprint().empty() || task.fingerprint().size() > rpc::kMostNameBytes ||
        task.ByteSizeLong() > rpc::kMostItemBytes || point.label().size() > kMostLabelBytes ||
        !label.ParseFromString(point.label())) {
      return BadInput("a point needs a fingerprint, a spec of at most ", rpc::kMostItemBytes >> 20,
                      " MiB, and swept values of at most ", kMostLabelBytes >> 10, " KiB");
    }
    for (const std::string& hash : task.inputs()) {
      if (!part.dry_run() && inputs.insert(hash).second && !lab.files.Claim(hash)) {
        return absl::FailedPreconditionError("an input file has not been uploaded; submit again");
      }
    }
  }
  return absl::OkStatus();
}

absl::Status CheckQuota(Lab& lab, const std::string& owner, int64_t more_points) {
  const int64_t quota = lab.accounts.QuotaOf(owner).pending();
  const int64_t pending = quota > 0 ? lab.sweeps.PendingPoints(owner) : 0;
  if (quota == 0 || pending + more_points <= quota) return absl::OkStatus();
  return absl::PermissionDeniedError(absl::StrCat(owner, " may have ", quota, " points pending, has ", pending,
                                                  ", and asks for ", more_points,
                                                  " more; wait, cancel a sweep, or ask an admin for a larger quota"));
}

absl::StatusOr<Sweep> OwnSweep(Lab& lab, const Caller& caller, int64_t id) {
  ASSIGN_OR_RETURN(Sweep sweep, lab.sweeps.Get(id));
  if (caller.role == ADMIN || sweep.owner() == caller.name) return sweep;
  return absl::PermissionDeniedError(
      absl::StrCat("sweep ", id, " is ", sweep.owner(), "'s: only its owner or an admin may change it"));
}

absl::StatusOr<Sweep> Reloaded(Lab& lab, int64_t id) {
  lab.scheduler.Reload(id);
  return lab.Describe(id);
}

}  // namespace

absl::StatusOr<MissingFilesReply> Handle(Lab& lab, const Caller& /*caller*/, const MissingFilesRequest& request) {
  MissingFilesReply reply;
  for (const std::string& hash : request.hashes()) {
    if (!lab.files.Claim(hash)) reply.add_hashes(hash);
  }
  return reply;
}

absl::StatusOr<Sweep> Handle(Lab& lab, const Caller& caller, const SubmitRequest& request) {
  RETURN_IF_ERROR(CheckPart(lab, request));
  if (request.dry_run()) {
    return Locked(lab, &Lab::Read, [&]() -> absl::StatusOr<Sweep> {
      Sweep counts;
      counts.set_cached(lab.sweeps.CountCached(caller.name, request));
      return counts;
    });
  }
  return Locked(lab, &Lab::Write, [&]() -> absl::StatusOr<Sweep> {
    const std::optional<int64_t> known = lab.sweeps.FindRequest(caller.name, request.request_id());
    if (known && lab.sweeps.Get(*known).ok()) return lab.Describe(*known);
    RETURN_IF_ERROR(CheckQuota(lab, caller.name, request.total_points()));
    ASSIGN_OR_RETURN(const int64_t id, lab.sweeps.Receive(caller.name, request));
    if (request.first_point() + request.points_size() < request.total_points()) return Sweep();
    ASSIGN_OR_RETURN(Sweep sweep, Reloaded(lab, id));
    lab.monitor.Submitted(sweep.points(), sweep.cached());
    return sweep;
  });
}

absl::StatusOr<Sweep> Handle(Lab& lab, const Caller& /*caller*/, const GetSweepRequest& request) {
  const absl::Time deadline = WaitDeadline(request.wait_seconds());
  while (true) {
    uint64_t seen = 0;
    absl::StatusOr<Sweep> sweep = Locked(lab, &Lab::Read, [&] {
      seen = lab.scheduler.endings();
      return lab.Describe(request.sweep());
    });
    if (!sweep.ok() || sweep->has_finished() || lab.closed || absl::Now() >= deadline) return sweep;
    lab.endings.Await(seen, deadline);
  }
}

absl::StatusOr<SweepList> Handle(Lab& lab, const Caller& /*caller*/, const ListSweepsRequest& request) {
  return Locked(lab, &Lab::Read, [&]() -> absl::StatusOr<SweepList> {
    SweepList list;
    for (const int64_t id : lab.sweeps.Newest(request.owner(), std::clamp(request.limit(), 1, kMostSweepsListed))) {
      ASSIGN_OR_RETURN(*list.add_sweeps(), lab.Describe(id));
    }
    return list;
  });
}

absl::StatusOr<RowPage> Handle(Lab& lab, const Caller& /*caller*/, const ListRowsRequest& request) {
  return Locked(lab, &Lab::Read, [&]() -> absl::StatusOr<RowPage> {
    RETURN_IF_ERROR(lab.sweeps.Get(request.sweep()).status());
    std::vector<int64_t> jobs;
    RowPage page = lab.sweeps.Rows(request, jobs);
    for (int i = 0; i < page.rows_size(); ++i) {
      if (page.rows(i).state() == Row::QUEUED && lab.scheduler.IsRunning(jobs[i]))
        page.mutable_rows(i)->set_state(Row::RUNNING);
      for (const Artifact& file : page.rows(i).artifacts().files())
        page.mutable_rows(i)->add_artifact_bytes(file.has_hash() ? lab.files.SizeOf(file.hash())
                                                                 : std::ssize(file.data()));
    }
    return page;
  });
}

absl::StatusOr<DashboardLinkReply> Handle(Lab& lab, const Caller& caller, const DashboardLinkRequest& /*request*/) {
  if (lab.dashboard.empty())
    return absl::FailedPreconditionError(
        "no server is running on this store; `simyard ui` serves a dashboard without one");
  const std::optional<std::string> pass = lab.accounts.PassFor(caller.name, kLinkLife);
  if (!pass) return absl::PermissionDeniedError(absl::StrCat("access denied: ", caller.name, " has been revoked"));
  DashboardLinkReply reply;
  reply.set_link(web::DashboardLink(lab.dashboard, *pass));
  return reply;
}

absl::StatusOr<Sweep> Handle(Lab& lab, const Caller& caller, const RepeatRequest& request) {
  if (request.request_id().empty() || request.request_id().size() > rpc::kMostNameBytes)
    return BadInput("a sweep needs a request id");
  return Locked(lab, &Lab::Write, [&]() -> absl::StatusOr<Sweep> {
    if (const auto known = lab.sweeps.FindRequest(caller.name, request.request_id())) return lab.Describe(*known);
    ASSIGN_OR_RETURN(const Sweep original, lab.sweeps.Get(request.sweep()));
    RETURN_IF_ERROR(CheckQuota(lab, caller.name, original.points()));
    return Reloaded(lab, lab.sweeps.Repeat(caller.name, original, request));
  });
}

absl::StatusOr<Sweep> Handle(Lab& lab, const Caller& caller, const CancelRequest& request) {
  return Locked(lab, &Lab::Write, [&]() -> absl::StatusOr<Sweep> {
    RETURN_IF_ERROR(OwnSweep(lab, caller, request.sweep()).status());
    lab.sweeps.Cancel(request.sweep());
    return Reloaded(lab, request.sweep());
  });
}

absl::StatusOr<Sweep> Handle(Lab& lab, const Caller& caller, const RetryRequest& request) {
  RETURN_IF_ERROR(CheckLimits(request.limits()));
  return Locked(lab, &Lab::Write, [&]() -> absl::StatusOr<Sweep> {
    ASSIGN_OR_RETURN(const Sweep sweep, OwnSweep(lab, caller, request.sweep()));
    const int64_t cancelled = sweep.points() - sweep.pending() - sweep.succeeded() - sweep.failed();
    RETURN_IF_ERROR(CheckQuota(lab, sweep.owner(),
                               (request.failed() ? sweep.failed() : 0) + (request.cancelled() ? cancelled : 0)));
    lab.sweeps.Retry(sweep, request);
    return Reloaded(lab, sweep.id());
  });
}

absl::StatusOr<RemoveReply> Handle(Lab& lab, const Caller& caller, const RemoveRequest& request) {
  RemoveReply reply;
  RETURN_IF_ERROR(lab.Write([&] {
    absl::flat_hash_set<int64_t> doomed(request.sweeps().begin(), request.sweeps().end());
    for (const int64_t id : request.sweeps()) {
      ASSIGN_OR_RETURN(const Sweep sweep, OwnSweep(lab, caller, id));
      if (!sweep.has_finished())
        return absl::FailedPreconditionError(absl::StrCat("sweep ", id, " has not ended; cancel it first"));
    }
    if (request.has_older_than_seconds()) {
      for (const int64_t id : lab.sweeps.FinishedBefore(caller.Scope(), UnixSeconds() - request.older_than_seconds()))
        doomed.insert(id);
    }
    for (const int64_t id : doomed) lab.sweeps.Remove(id);
    lab.sweeps.DropUnused();
    reply.set_sweeps(std::ssize(doomed));
    return absl::OkStatus();
  }));
  for (const std::string& hash : lab.files.List()) {
    RETURN_IF_ERROR(lab.Read([&] {
      if (lab.backups == 0 && !lab.sweeps.UsesFile(hash) && lab.files.RemoveUnlessNew(hash))
        reply.set_files(reply.files() + 1);
      return absl::OkStatus();
    }));
  }
  return reply;
}

}  // namespace simyard::server
