#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "proto/messages.pb.h"
#include "server/database.h"

namespace simyard::server {

// Sweeps, their points and their results. Every method must run inside the database's Read or Write.
class SweepStore {
 public:
  // Whose points a result may settle.
  struct Audience {
    std::string user;   // Empty for everyone.
    int64_t sweep = 0;  // 0 for every sweep.
  };

  static std::string KeyOf(const Task& task);

  explicit SweepStore(Database& database) : database_(database) {}

  // Adds one part of a sweep, unless it has come before, and returns the sweep's id.
  absl::StatusOr<int64_t> Receive(const std::string& owner, const SubmitRequest& part);
  int64_t CountCached(const std::string& owner, const SubmitRequest& part);
  int64_t Repeat(const std::string& owner, const Sweep& original, const RepeatRequest& request);
  std::optional<int64_t> FindRequest(const std::string& owner, const std::string& request_id);

  // Fills in what is stored, which leaves out what is running.
  absl::StatusOr<Sweep> Get(int64_t id);
  std::vector<int64_t> Newest(const std::string& owner, int limit);
  std::vector<int64_t> Unfinished();
  int64_t PendingPoints(const std::string& owner);
  // A pending point's state is left as QUEUED, and `jobs` gets each row's job. Labels, outcomes and tasks can be read
  // only after the page has been serialized.
  RowPage Rows(const ListRowsRequest& request, std::vector<int64_t>& jobs);

  // Gives the result to the audience's points that wait for its job. Returns whether there were any, and adds the
  // sweeps that it finishes to `finished`.
  bool Settle(const JobResult& result, const Audience& audience, std::vector<int64_t>& finished);
  std::string KeyOfJob(int64_t job);

  void Cancel(int64_t id);
  void Retry(const Sweep& sweep, const RetryRequest& request);

  std::vector<int64_t> FinishedBefore(const std::string& owner, double time);
  void Remove(int64_t id);
  // Drops submissions that were given up, and then the jobs, results and file uses that no sweep has.
  void DropUnused();
  bool UsesFile(const std::string& hash);

 private:
  struct Reusable {
    int64_t result;
    bool succeeded;
  };

  int64_t Create(const std::string& owner, const std::string& request_id, const SweepOptions& options, int64_t points);
  std::optional<int64_t> FindJob(const std::string& key);
  int64_t AddJob(const std::string& key, const Task& task);
  std::optional<Reusable> FindReusable(int64_t job, const std::string& owner);
  int64_t AddResult(const JobResult& result, const Audience& audience);
  bool FinishIfDone(int64_t id);

  Database& database_;
};

}  // namespace simyard::server
