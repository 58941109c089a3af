#include "server/roster.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace simyard::server {
namespace {

constexpr int kStrikesToSetAside = 3;

void Describe(const Worker& worker, WorkerList& list) {
  WorkerList::Worker& entry = *list.add_workers();
  *entry.mutable_identity() = worker.identity;
  entry.set_user(worker.user);
  entry.set_held(std::ssize(worker.held));
  entry.set_finished(worker.finished);
  entry.set_draining(worker.draining);
  entry.set_set_aside(worker.set_aside);
}

}  // namespace

bool Worker::CanServe(const Sweep& sweep, const std::string& fingerprint) const {
  const bool this_sweep = identity.has_sweep() ? identity.sweep() == sweep.id() : !sweep.options().own_workers();
  return this_sweep && (user.empty() || user == sweep.owner()) &&
         std::ranges::contains(identity.fingerprints(), fingerprint);
}

void Worker::Strike(std::string_view error) {
  // A sweep's own worker has nobody to leave the jobs to.
  if (++strikes >= kStrikesToSetAside && set_aside.empty() && !identity.has_sweep()) {
    set_aside = absl::StrCat("it failed ", strikes, " unrelated jobs in a row; the last: ", error);
  }
}

Worker& Roster::HearFrom(const Account& account, const WorkerIdentity& identity) {
  const auto [entry, added] = workers_.try_emplace(account.Scope() + "/" + identity.id());
  if (added) entry->second = {.identity = identity, .user = account.Scope()};
  entry->second.silent_ticks = 0;
  return entry->second;
}

Worker* Roster::Find(const std::string& key) {
  const auto found = workers_.find(key);
  return found == workers_.end() ? nullptr : &found->second;
}

void Roster::Tick() {
  for (auto& [key, worker] : workers_) ++worker.silent_ticks;
  std::erase_if(workers_, [](const auto& entry) {
    return entry.second.silent_ticks >= kTicksToExpiry && entry.second.held.empty();
  });
}

Roster::Capacity Roster::CapacityFor(const Sweep& sweep, const std::string& fingerprint) const {
  Capacity capacity;
  for (const auto& [key, worker] : workers_) {
    if (!worker.TakesJobs() || !worker.CanServe(sweep, fingerprint)) continue;
    ++capacity.workers;
    capacity.slots += worker.identity.slots();
  }
  return capacity;
}

WorkerList Roster::List() const {
  WorkerList list;
  for (const auto& [key, worker] : workers_) {
    if (!worker.left) Describe(worker, list);
  }
  return list;
}

WorkerList Roster::Drain(const Account& account, const std::string& id_or_name) {
  WorkerList list;
  for (auto& [key, worker] : workers_) {
    const bool named = id_or_name.empty() || id_or_name == worker.identity.id() || id_or_name == worker.identity.name();
    if (!named || worker.left || worker.identity.has_sweep() || (account.role != ADMIN && worker.user != account.name))
      continue;
    worker.draining = true;
    Describe(worker, list);
  }
  return list;
}

}  // namespace simyard::server
