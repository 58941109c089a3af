#include "server/scheduler.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "base/host.h"
#include "rpc/protocol.h"

namespace simyard::server {
namespace {

// How often a job may meet a setback before it is failed, and what its error then adds.
struct Patience {
  int tries;
  std::string_view advice;
};

Patience PatienceWith(Outcome::Kind kind) {
  switch (kind) {
    case Outcome::CRASHED:
      return {3, "the job is set aside"};
    case Outcome::OUTLASTED_WORKER:
      return {2, "give workers a longer time limit, or make the job smaller"};
    case Outcome::WORKER_LOST:
      return {8, "the job is set aside, in case it is what kills them"};
    default:
      return {8, "mend the workers, then use `simyard retry --failed`"};
  }
}

}  // namespace

void Scheduler::Reload() {
  for (const int64_t id : ActiveSweeps()) Reload(id);
  for (const int64_t id : sweeps_.Unfinished()) Reload(id);
}

void Scheduler::Reload(int64_t id) {
  if (absl::StatusOr<Sweep> sweep = sweeps_.Get(id); sweep.ok() && !sweep->has_finished()) {
    ActiveSweep& active = active_[id];
    active.sweep = *std::move(sweep);
    active.user = &users_[active.sweep.owner()];
    active.user->most_held = accounts_.QuotaOf(active.sweep.owner()).running();
    for (std::string build;;) {
      Query next = database_.Select(
          "SELECT fingerprint FROM queue WHERE sweep = ? AND fingerprint > ? ORDER BY fingerprint LIMIT 1", id, build);
      if (!next.Next()) break;
      active.cursors[build = next.Bytes(0)] = 0;
    }
    ++openings_;
    return;
  }

  ++endings_;
  const auto ended = active_.find(id);
  if (ended == active_.end()) return;
  if (ended->second.share.held > 0) {
    // A job that another sweep wants too goes on running, for that one.
    std::vector<std::pair<int64_t, Holding>> orphans;
    std::ranges::copy_if(leases_, std::back_inserter(orphans),
                         [&](const auto& lease) { return lease.second.sweep == &ended->second; });
    for (const auto& [job, holding] : orphans) {
      Release(job);
      if (ActiveSweep* heir = SweepWanting(job, *holding.worker)) Hold(job, *holding.worker, *heir);
    }
  }
  active_.erase(ended);
  if (active_.empty()) setbacks_.clear();
}

std::vector<int64_t> Scheduler::ActiveSweeps() const {
  return active_ | std::views::keys | std::ranges::to<std::vector>();
}

// A quota limits the use of shared workers only.
int64_t Scheduler::Room(const Worker& worker, const User& user) const {
  return user.most_held == 0 || !worker.user.empty() ? rpc::kMostJobsInLease : user.most_held - user.share.held;
}

void Scheduler::Lease(Worker& worker, int most_jobs, LeaseReply& reply) {
  std::vector<Lane> lanes;
  for (auto& [id, active] : active_) {
    for (auto cursor = active.cursors.begin(); cursor != active.cursors.end(); ++cursor) {
      if (cursor->second != kExhausted && worker.CanServe(active.sweep, cursor->first))
        lanes.push_back({&active, cursor});
    }
  }
  size_t bytes = 0;
  while (!lanes.empty() && reply.jobs_size() < most_jobs && bytes < rpc::kBatchBytes) {
    const auto lane = std::ranges::min_element(lanes, {}, [](const Lane& lane) {
      return std::tuple(lane.sweep->user->share, -lane.sweep->sweep.options().priority(), lane.sweep->share);
    });
    User& user = *lane->sweep->user;
    const int64_t portion = std::min<int64_t>(
        Room(worker, user), std::max<int64_t>(1, (most_jobs - reply.jobs_size()) / std::ssize(lanes)));
    const int taken = portion > 0 ? LeaseFrom(*lane, worker, portion, bytes, reply) : 0;
    if (taken > 0) user.share.last_served = lane->sweep->share.last_served = ++turn_;
    if (taken == 0 || taken < portion) lanes.erase(lane);
  }
}

int Scheduler::LeaseFrom(const Lane& lane, Worker& worker, int64_t most_jobs, size_t& bytes, LeaseReply& reply) {
  const Sweep& sweep = lane.sweep->sweep;
  Query query = database_.Select(
      "SELECT point, job, key, task FROM queue CROSS JOIN jobs ON jobs.id = job "
      "WHERE sweep = ? AND queue.fingerprint = ? AND point >= ? ORDER BY point",
      sweep.id(), lane.cursor->first, lane.cursor->second);
  int64_t cursor = kExhausted;
  int taken = 0;
  while (query.Next()) {
    const int64_t job = query.Integer(1);
    // A result from another user's own worker would be of no use to this sweep.
    if (const auto lease = leases_.find(job); lease != leases_.end()) {
      const std::string& serving = lease->second.worker->user;
      if (!worker.user.empty() || serving.empty() || serving == sweep.owner()) continue;
    }
    const bool full = taken == most_jobs || bytes >= rpc::kBatchBytes;
    if (full || LeaveToOthers(job, worker, lane)) {
      cursor = std::min(cursor, query.Integer(0));
      if (full) break;
      continue;
    }
    LeasedJob& leased = *reply.add_jobs();
    leased.set_id(job);
    leased.set_key(query.Bytes(2));
    leased.set_task(query.Bytes(3));
    *leased.mutable_limits() = sweep.options().limits();
    bytes += leased.task().size();
    Unhold(job);
    Hold(job, worker, *lane.sweep);
    ++taken;
  }
  lane.cursor->second = cursor;
  monitor_.Leased(taken, UnixSeconds() - sweep.submitted());
  return taken;
}

// A job does not go back to a worker that failed it at once, nor while there is one that has not tried.
bool Scheduler::LeaveToOthers(int64_t job, const Worker& worker, const Lane& lane) const {
  const auto setbacks = setbacks_.find(job);
  if (setbacks == setbacks_.end()) return false;
  const auto failed_it = [&](const Worker& some) {
    return std::ranges::contains(setbacks->second.workers, Roster::KeyOf(some));
  };
  if (setbacks->second.resting) return failed_it(worker);
  return failed_it(worker) && std::ranges::any_of(roster_.all() | std::views::values, [&](const Worker& other) {
           return other.TakesJobs() && other.CanServe(lane.sweep->sweep, lane.cursor->first) && !failed_it(other);
         });
}

void Scheduler::Hold(int64_t job, Worker& worker, ActiveSweep& sweep) {
  leases_.emplace(job, Holding{&worker, &sweep});
  worker.held.insert(job);
  ++sweep.share.held;
  ++sweep.user->share.held;
}

void Scheduler::Unhold(int64_t job) {
  const auto lease = leases_.extract(job);
  if (lease.empty()) return;
  const Holding& holding = lease.mapped();
  holding.worker->held.erase(job);
  --holding.sweep->share.held;
  --holding.sweep->user->share.held;
  openings_ += holding.sweep->user->most_held > 0;
}

void Scheduler::Release(int64_t job) {
  Unhold(job);
  for (Query query = database_.Select("SELECT sweep, fingerprint, point FROM queue WHERE job = ?", job);
       query.Next();) {
    const auto active = active_.find(query.Integer(0));
    if (active == active_.end()) continue;
    int64_t& cursor = active->second.cursors[std::string(query.Bytes(1))];
    cursor = std::min(cursor, query.Integer(2));
    ++openings_;
  }
}

Scheduler::ActiveSweep* Scheduler::SweepWanting(int64_t job, const Worker& worker) {
  for (Query query = database_.Select("SELECT sweep, fingerprint FROM queue WHERE job = ?", job); query.Next();) {
    const auto active = active_.find(query.Integer(0));
    if (active != active_.end() && worker.CanServe(active->second.sweep, std::string(query.Bytes(1))))
      return &active->second;
  }
  return nullptr;
}

bool Scheduler::Renew(Worker& worker, const ReportRequest::Held& held) {
  if (!worker.held.contains(held.job())) {
    ActiveSweep* const sweep = SweepWanting(held.job(), worker);
    if (sweep == nullptr) return false;
    // If another worker has it by now, the first to finish wins.
    if (leases_.contains(held.job())) return held.has_done();
    Hold(held.job(), worker, *sweep);
  }
  Holding& holding = leases_.at(held.job());
  holding.silent_ticks = 0;
  holding.done = !held.has_done() ? -1 : held.done() > 0 ? std::min(held.done(), 1.0) : 0;
  return true;
}

void Scheduler::HandBack(Worker& worker, int64_t job) {
  if (worker.held.contains(job)) Release(job);
}

void Scheduler::Settle(const JobResult& result, const SweepStore::Audience& audience) {
  std::vector<int64_t> finished;
  const bool wanted = sweeps_.Settle(result, audience, finished);
  if (wanted) {
    monitor_.Finished(result.outcome());
    setbacks_.erase(result.job());
  }
  const bool for_everyone = wanted && audience.user.empty() && audience.sweep == 0;
  const auto lease = leases_.find(result.job());
  if (for_everyone) {
    Unhold(result.job());
  } else if (lease != leases_.end() && (audience.user.empty() || lease->second.worker->user == audience.user)) {
    Release(result.job());
  }
  for (const int64_t id : finished) Reload(id);
}

void Scheduler::Accept(Worker& worker, const JobResult& result) {
  const Outcome::Kind kind = result.outcome().kind();
  if (kind == Outcome::SUCCEEDED || kind == Outcome::FAILED) {
    // Any worker's answer is the same, so a late one is as good as any.
    ++worker.finished;
    worker.strikes = 0;
    if (const auto setbacks = setbacks_.find(result.job()); setbacks != setbacks_.end() && worker.user.empty()) {
      for (const std::string& key : setbacks->second.workers) {
        if (Worker* other = roster_.Find(key); other != nullptr && other != &worker)
          other->Strike(setbacks->second.error);
      }
    }
    return Settle(result, {.user = worker.user});
  }
  if (!worker.held.contains(result.job())) return;
  if (kind == Outcome::TIME_LIMIT || kind == Outcome::MEMORY_LIMIT) {
    // Other sweeps may have other limits.
    return Settle(result, {.user = worker.user, .sweep = leases_.at(result.job()).sweep->sweep.id()});
  }
  Setback(worker, result);
}

void Scheduler::Setback(Worker& worker, const JobResult& result) {
  const Outcome::Kind kind = result.outcome().kind();
  Setbacks& setbacks = setbacks_[result.job()];
  const std::string key = Roster::KeyOf(worker);
  if ((kind == Outcome::CRASHED || kind == Outcome::WORKER_FAULT) && !std::ranges::contains(setbacks.workers, key)) {
    setbacks.workers.push_back(key);
    setbacks.error = result.outcome().error();
  }
  setbacks.resting = kind == Outcome::WORKER_FAULT;
  const Patience patience = PatienceWith(kind);
  if (++setbacks.counts[kind] < patience.tries) {
    monitor_.Retried(kind);
    return Release(result.job());
  }
  JobResult last = result;
  absl::StrAppend(last.mutable_outcome()->mutable_error(), " (", patience.tries, " times); ", patience.advice);
  Settle(last, {.user = worker.user});
}

void Scheduler::Tick() {
  for (auto& [job, setbacks] : setbacks_) setbacks.resting = false;
  std::vector<int64_t> expired;
  for (auto& [job, holding] : leases_) {
    if (++holding.silent_ticks >= kTicksToExpiry) expired.push_back(job);
  }
  std::ranges::sort(expired);
  for (const int64_t job : expired) {
    const auto lease = leases_.find(job);
    if (lease == leases_.end()) continue;
    if (lease->second.done < 0) {
      Release(job);
      continue;
    }
    JobResult lost;
    lost.set_job(job);
    lost.set_key(sweeps_.KeyOfJob(job));
    lost.mutable_outcome()->set_kind(Outcome::WORKER_LOST);
    lost.mutable_outcome()->set_error("the worker was lost while it ran this job");
    lost.mutable_outcome()->set_worker(lease->second.worker->identity.name());
    Setback(*lease->second.worker, lost);
  }
  roster_.Tick();
  // A job may have been left to a worker that is now gone.
  openings_ += !setbacks_.empty();
}

bool Scheduler::IsRunning(int64_t job) const {
  const auto lease = leases_.find(job);
  return lease != leases_.end() && lease->second.done >= 0;
}

void Scheduler::Describe(Sweep& sweep) const {
  const auto found = active_.find(sweep.id());
  if (found == active_.end()) return;
  const ActiveSweep& active = found->second;
  for (const auto& [job, holding] : leases_) {
    if (holding.sweep != &active || holding.done < 0) continue;
    sweep.set_running(sweep.running() + 1);
    sweep.set_running_done(sweep.running_done() + holding.done);
  }
  for (const auto& [build, cursor] : active.cursors) {
    if (cursor == kExhausted) continue;
    const Roster::Capacity capacity = roster_.CapacityFor(sweep, build);
    if (capacity.workers == 0) {
      sweep.add_unserved_builds(build);
      sweep.add_holdups(sweep.options().own_workers()
                            ? "the `simyard run` that started it is gone; run it again, or cancel it"
                            : absl::StrCat("no worker has the build ", build,
                                           "; start `simyard worker` from the binary that submitted it"));
    } else if (active.user->most_held > 0 && active.user->share.held >= active.user->most_held) {
      sweep.add_holdups(absl::StrCat(sweep.owner(), " is at the quota of ", active.user->most_held, " running jobs"));
    } else {
      sweep.add_holdups(absl::StrCat("the ", capacity.slots, " slots that have the build ", build,
                                     " are busy, shared between ", active_.size(), " unfinished sweeps"));
    }
  }
  for (const auto& [id, other] : active_) {
    if (other.user == active.user && other.sweep.options().priority() > sweep.options().priority()) {
      sweep.add_holdups(absl::StrCat("sweep ", id, " of the same user has a higher priority"));
    }
  }
}

}  // namespace simyard::server
