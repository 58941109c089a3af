#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "proto/messages.pb.h"
#include "server/accounts.h"
#include "server/monitor.h"
#include "server/roster.h"
#include "server/sweep_store.h"

namespace simyard::server {

// Decides which worker runs which of the queue's jobs, and what becomes of its answer.
//
// The queue itself is a table. What is here can all be lost: it is rebuilt from the table and from the workers'
// heartbeats. Every method must run inside the database's Read, or Write where it says so.
class Scheduler {
 public:
  Scheduler(Database& database, SweepStore& sweeps, Accounts& accounts, Roster& roster, Monitor& monitor)
      : database_(database), sweeps_(sweeps), accounts_(accounts), roster_(roster), monitor_(monitor) {}

  // Catches up with the table, for every sweep or for one that has been submitted, changed or ended.
  void Reload();
  void Reload(int64_t sweep);

  // The user whose jobs the workers hold fewest of goes first, and among their sweeps the highest priority.
  void Lease(Worker& worker, int most_jobs, LeaseReply& reply);
  // False if nobody wants the job any more.
  bool Renew(Worker& worker, const ReportRequest::Held& held);
  void HandBack(Worker& worker, int64_t job);

  // In Write. Stores the result, or queues the job again if another try may go better.
  void Accept(Worker& worker, const JobResult& result);
  // In Write, about once a second. Takes back the jobs of workers that have gone silent.
  void Tick();

  // Adds what is running, and why the rest is not.
  void Describe(Sweep& sweep) const;
  bool IsRunning(int64_t job) const;
  bool idle() const { return active_.empty(); }
  std::vector<int64_t> ActiveSweeps() const;

  // These rise when there may be something new to lease, and when a sweep has ended.
  uint64_t openings() const { return openings_; }
  uint64_t endings() const { return endings_; }

 private:
  static constexpr int64_t kExhausted = INT64_MAX;

  // For the turns between users, and between one user's sweeps.
  struct Share {
    int64_t held = 0;
    uint64_t last_served = 0;

    auto operator<=>(const Share&) const = default;
  };
  struct User {
    Share share;
    int64_t most_held = 0;
  };
  struct ActiveSweep {
    Sweep sweep;  // Its counts are not kept up.
    User* user = nullptr;
    Share share;
    // For each build: every queued point before this one is leased.
    std::map<std::string, int64_t> cursors;
  };
  struct Holding {
    Worker* worker;
    ActiveSweep* sweep;
    int silent_ticks = 0;
    double done = -1;  // Negative until the job starts.
  };
  struct Setbacks {
    std::map<Outcome::Kind, int> counts;
    std::vector<std::string> workers;
    std::string error;
    bool resting = false;  // Until the next tick.
  };
  struct Lane {
    ActiveSweep* sweep;
    std::map<std::string, int64_t>::iterator cursor;
  };

  int64_t Room(const Worker& worker, const User& user) const;
  int LeaseFrom(const Lane& lane, Worker& worker, int64_t most_jobs, size_t& bytes, LeaseReply& reply);
  bool LeaveToOthers(int64_t job, const Worker& worker, const Lane& lane) const;
  void Hold(int64_t job, Worker& worker, ActiveSweep& sweep);
  void Unhold(int64_t job);
  // Ends the job's lease, and lets every sweep that still wants it offer it again.
  void Release(int64_t job);
  ActiveSweep* SweepWanting(int64_t job, const Worker& worker);
  void Settle(const JobResult& result, const SweepStore::Audience& audience);
  void Setback(Worker& worker, const JobResult& result);

  Database& database_;
  SweepStore& sweeps_;
  Accounts& accounts_;
  Roster& roster_;
  Monitor& monitor_;

  std::map<std::string, User> users_;
  std::map<int64_t, ActiveSweep> active_;
  absl::flat_hash_map<int64_t, Holding> leases_;
  absl::flat_hash_map<int64_t, Setbacks> setbacks_;
  uint64_t turn_ = 0;
  uint64_t openings_ = 0;
  uint64_t endings_ = 0;
};

}  // namespace simyard::server
