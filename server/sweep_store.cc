#include "server/sweep_store.h"

#include <tuple>

#include "absl/container/inlined_vector.h"
#include "base/digest.h"
#include "base/host.h"
#include "base/status.h"
#include "rpc/protocol.h"

namespace simyard::server {
namespace {

constexpr size_t kKeyBytes = 16;
constexpr double kAbandonedAfterSeconds = 3600;
// Bounds the time that one page holds the lock, even if few of its points are wanted.
constexpr int64_t kMostPointsScanned = 20'000;

std::vector<int64_t> Integers(Query&& query) {
  std::vector<int64_t> values;
  while (query.Next()) values.push_back(query.Integer(0));
  return values;
}

}  // namespace

std::string SweepStore::KeyOf(const Task& task) {
  Sha256 digest;
  digest.Add(absl::StrCat(task.fingerprint().size(), " ", task.inputs_size(), " ", task.fingerprint()));
  for (const std::string& input : task.inputs()) digest.Add(input);
  return digest.Add(task.spec()).Bytes().substr(0, kKeyBytes);
}

int64_t SweepStore::Create(const std::string& owner, const std::string& request_id, const SweepOptions& options,
                           int64_t points) {
  return database_.Insert(
      "INSERT INTO sweeps (owner, request_id, name, priority, no_cache, own_workers, seconds_limit, memory_limit, "
      "submitted, points) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      owner, request_id, options.name(), options.priority(), options.no_cache(), options.own_workers(),
      options.limits().seconds(), options.limits().memory_bytes(), UnixSeconds(), points);
}

std::optional<int64_t> SweepStore::FindJob(const std::string& key) {
  return database_.SelectInteger("SELECT id FROM jobs WHERE key = ?", Blob{key});
}

int64_t SweepStore::AddJob(const std::string& key, const Task& task) {
  const int64_t job = database_.Insert("INSERT INTO jobs (key, fingerprint, task) VALUES (?, ?, ?)", Blob{key},
                                       task.fingerprint(), Blob{task.SerializeAsString()});
  for (const std::string& hash : task.inputs())
    database_.Execute("INSERT OR IGNORE INTO file_uses VALUES (?, ?, 0)", hash, job);
  return job;
}

std::optional<SweepStore::Reusable> SweepStore::FindReusable(int64_t job, const std::string& owner) {
  Query query = database_.Select(
      "SELECT max(id), succeeded FROM results WHERE job = ?1 AND scope IS NOT NULL AND (scope = '' OR scope = ?2)", job,
      owner);
  if (!query.Next() || query.IsNull(0)) return std::nullopt;
  return Reusable{query.Integer(0), query.Integer(1) != 0};
}

std::optional<int64_t> SweepStore::FindRequest(const std::string& owner, const std::string& request_id) {
  return database_.SelectInteger("SELECT id FROM sweeps WHERE owner = ? AND request_id = ?", owner, request_id);
}

absl::StatusOr<int64_t> SweepStore::Receive(const std::string& owner, const SubmitRequest& part) {
  int64_t id = 0;
  int64_t received = 0;
  int64_t points = part.total_points();
  if (Query known = database_.Select("SELECT id, received, points FROM sweeps WHERE owner = ? AND request_id = ?",
                                     owner, part.request_id());
      known.Next()) {
    std::tie(id, received, points) = std::tuple(known.Integer(0), known.Integer(1), known.Integer(2));
  }
  if (part.first_point() < received) return id;
  if (part.first_point() > received || points != part.total_points()) {
    return absl::FailedPreconditionError("the earlier parts of this sweep are gone; submit it again");
  }
  if (id == 0) id = Create(owner, part.request_id(), part.options(), points);

  int64_t cached = 0;
  int64_t succeeded = 0;
  for (const SubmitRequest::Point& point : part.points()) {
    const std::string key = KeyOf(point.task());
    const std::optional<int64_t> known = FindJob(key);
    const int64_t job = known ? *known : AddJob(key, point.task());
    const auto reused = known && !part.options().no_cache() ? FindReusable(job, owner) : std::nullopt;
    database_.Execute("INSERT INTO points VALUES (?, ?, ?, ?, ?, ?)", id, received, job,
                      reused ? std::optional(reused->result) : std::nullopt, reused.has_value(), Blob{point.label()});
    if (!reused)
      database_.Execute("INSERT INTO queue VALUES (?, ?, ?, ?)", id, point.task().fingerprint(), received, job);
    cached += reused.has_value();
    succeeded += reused && reused->succeeded;
    ++received;
  }
  database_.Execute(
      "UPDATE sweeps SET received = ?, pending = pending + ?, succeeded = succeeded + ?, failed = failed + ?, cached = "
      "cached + ? WHERE id = ?",
      received, part.points_size() - cached, succeeded, cached - succeeded, cached, id);
  FinishIfDone(id);
  return id;
}

int64_t SweepStore::CountCached(const std::string& owner, const SubmitRequest& part) {
  if (part.options().no_cache()) return 0;
  return std::ranges::count_if(part.points(), [&](const SubmitRequest::Point& point) {
    const std::optional<int64_t> job = FindJob(KeyOf(point.task()));
    return job && FindReusable(*job, owner);
  });
}

int64_t SweepStore::Repeat(const std::string& owner, const Sweep& original, const RepeatRequest& request) {
  SweepOptions options = original.options();
  options.set_name(absl::StrCat("repeat of ", original.id()));
  options.set_no_cache(true);
  options.set_own_workers(request.own_workers());
  const int64_t id = Create(owner, request.request_id(), options, original.points());
  database_.Execute("INSERT INTO points SELECT ?, point, job, NULL, 0, label FROM points WHERE sweep = ?", id,
                    original.id());
  database_.Execute(
      "INSERT INTO queue SELECT sweep, fingerprint, point, job FROM points JOIN jobs ON jobs.id = job WHERE sweep = ?",
      id);
  database_.Execute("UPDATE sweeps SET received = points, pending = points WHERE id = ?", id);
  return id;
}

bool SweepStore::FinishIfDone(int64_t id) {
  return database_.Execute(
             "UPDATE sweeps SET finished = ? WHERE id = ? AND finished IS NULL AND pending = 0 AND received = points",
             UnixSeconds(), id) > 0;
}

absl::StatusOr<Sweep> SweepStore::Get(int64_t id) {
  Query row = database_.Select(
      "SELECT owner, name, priority, no_cache, own_workers, seconds_limit, memory_limit, submitted, finished, points, "
      "pending, succeeded, failed, cached FROM sweeps WHERE id = ? AND received = points",
      id);
  if (!row.Next())
    return absl::NotFoundError(absl::StrCat("there is no sweep ", id, "; `simyard list` shows those there are"));
  Sweep sweep;
  sweep.set_id(id);
  sweep.set_owner(row.Bytes(0));
  SweepOptions& options = *sweep.mutable_options();
  options.set_name(row.Bytes(1));
  options.set_priority(static_cast<int>(row.Integer(2)));
  options.set_no_cache(row.Integer(3) != 0);
  options.set_own_workers(row.Integer(4) != 0);
  options.mutable_limits()->set_seconds(row.Real(5));
  options.mutable_limits()->set_memory_bytes(row.Integer(6));
  sweep.set_submitted(row.Real(7));
  if (!row.IsNull(8)) sweep.set_finished(row.Real(8));
  sweep.set_points(row.Integer(9));
  sweep.set_pending(row.Integer(10));
  sweep.set_succeeded(row.Integer(11));
  sweep.set_failed(row.Integer(12));
  sweep.set_cached(row.Integer(13));
  return sweep;
}

std::vector<int64_t> SweepStore::Newest(const std::string& owner, int limit) {
  return Integers(database_.Select(
      "SELECT id FROM sweeps WHERE received = points AND ?1 IN ('', owner) ORDER BY id DESC LIMIT ?2", owner, limit));
}

std::vector<int64_t> SweepStore::Unfinished() {
  return Integers(database_.Select(
      "SELECT id FROM sweeps INDEXED BY unfinished_sweeps WHERE finished IS NULL AND received = points"));
}

int64_t SweepStore::PendingPoints(const std::string& owner) {
  return *database_.SelectInteger(
      "SELECT sum(pending) FROM sweeps WHERE owner = ? AND finished IS NULL AND received = points", owner);
}

RowPage SweepStore::Rows(const ListRowsRequest& request, std::vector<int64_t>& jobs) {
  Query query = database_.Select(
      "SELECT point, points.job, cached, label, succeeded, outcome, iif(?3, artifacts, NULL), "
      "  CASE WHEN result IS NULL THEN EXISTS (SELECT 1 FROM queue INDEXED BY queue_by_job "
      "    WHERE queue.job = points.job AND queue.sweep = points.sweep) END, "
      "  CASE WHEN ?4 THEN (SELECT task FROM jobs WHERE id = points.job) END "
      "FROM points LEFT JOIN results ON results.id = result WHERE sweep = ?1 AND point >= ?2 ORDER BY point",
      request.sweep(), request.first_point(), request.with_artifacts(), request.with_tasks());
  RowPage page;
  size_t bytes = 0;
  for (int64_t scanned = 0; query.Next(); ++scanned) {
    if (bytes > rpc::kBatchBytes / 2 || scanned == kMostPointsScanned ||
        (request.limit() > 0 && page.rows_size() == request.limit())) {
      page.set_next_point(query.Integer(0));
      break;
    }
    const Row::State state = query.IsNull(4) ? (query.Integer(7) != 0 ? Row::QUEUED : Row::CANCELLED)
                                             : (query.Integer(4) != 0 ? Row::SUCCEEDED : Row::FAILED);
    if (request.failed_only() && state != Row::FAILED) continue;
    Row& row = *page.add_rows();
    jobs.push_back(query.Integer(1));
    row.set_point(query.Integer(0));
    row.set_state(state);
    row.set_cached(query.Integer(2) != 0);
    // What is stored is already a message's bytes. Sending them as they are saves parsing and writing each metric.
    for (const auto& [column, field] :
         {std::pair(3, Row::kLabelFieldNumber), {5, Row::kOutcomeFieldNumber}, {8, Row::kTaskFieldNumber}}) {
      if (!query.IsNull(column)) row.mutable_unknown_fields()->AddLengthDelimited(field, query.Bytes(column));
      bytes += query.Bytes(column).size() + 16;
    }
    if (!query.IsNull(6) && !row.mutable_artifacts()->ParseFromString(query.Bytes(6)))
      throw SQLite::Exception("a stored row is damaged");
    bytes += query.Bytes(6).size();
  }
  return page;
}

int64_t SweepStore::AddResult(const JobResult& result, const Audience& audience) {
  const Outcome::Kind kind = result.outcome().kind();
  const int64_t id = database_.Insert(
      "INSERT INTO results (job, scope, succeeded, outcome, artifacts) VALUES (?, iif(?, ?, NULL), ?, ?, ?)",
      result.job(), kind == Outcome::SUCCEEDED || kind == Outcome::FAILED, audience.user, kind == Outcome::SUCCEEDED,
      Blob{result.outcome().SerializeAsString()}, Blob{result.artifacts().SerializeAsString()});
  for (const Artifact& artifact : result.artifacts().files()) {
    if (artifact.has_hash())
      database_.Execute("INSERT OR IGNORE INTO file_uses VALUES (?, ?, ?)", artifact.hash(), result.job(), id);
  }
  return id;
}

bool SweepStore::Settle(const JobResult& result, const Audience& audience, std::vector<int64_t>& finished) {
  struct Waiting {
    int64_t sweep;
    int64_t point;
    std::string fingerprint;
  };
  absl::InlinedVector<Waiting, 1> waiting;
  // The key guards against an answer to a job whose id has since gone to another, as after a restore.
  for (Query query = database_.Select(
           "SELECT sweep, point, queue.fingerprint FROM jobs CROSS JOIN queue ON job = jobs.id WHERE jobs.id = ?1 AND "
           "+key = ?2 "
           "AND (?3 = 0 OR +sweep = ?3) AND (?4 = '' OR ?4 = (SELECT owner FROM sweeps WHERE id = sweep))",
           result.job(), Blob{result.key()}, audience.sweep, audience.user);
       query.Next();) {
    waiting.push_back({query.Integer(0), query.Integer(1), std::string(query.Bytes(2))});
  }
  if (waiting.empty()) return false;

  const int64_t id = AddResult(result, audience);
  const bool succeeded = result.outcome().kind() == Outcome::SUCCEEDED;
  for (const Waiting& point : waiting) {
    database_.Execute("DELETE FROM queue WHERE sweep = ? AND fingerprint = ? AND point = ?", point.sweep,
                      point.fingerprint, point.point);
    database_.Execute("UPDATE points SET result = ? WHERE sweep = ? AND point = ?", id, point.sweep, point.point);
    database_.Execute(
        "UPDATE sweeps SET pending = pending - 1, succeeded = succeeded + ?, failed = failed + ? WHERE id = ?",
        succeeded, !succeeded, point.sweep);
    if (FinishIfDone(point.sweep)) finished.push_back(point.sweep);
  }
  return true;
}

std::string SweepStore::KeyOfJob(int64_t job) {
  Query query = database_.Select("SELECT key FROM jobs WHERE id = ?", job);
  return std::string(query.Next() ? query.Bytes(0) : "");
}

void SweepStore::Cancel(int64_t id) {
  database_.Execute("DELETE FROM queue WHERE sweep = ?", id);
  database_.Execute("UPDATE sweeps SET pending = 0 WHERE id = ?", id);
  FinishIfDone(id);
}

void SweepStore::Retry(const Sweep& sweep, const RetryRequest& request) {
  const int64_t id = sweep.id();
  Limits limits = sweep.options().limits();
  limits.MergeFrom(request.limits());
  const int64_t added = database_.Execute(
      "INSERT OR IGNORE INTO queue SELECT sweep, fingerprint, point, points.job FROM points JOIN jobs ON jobs.id = "
      "points.job "
      "LEFT JOIN results ON results.id = result WHERE sweep = ?1 AND iif(result IS NULL, ?2, ?3 AND NOT succeeded)",
      id, request.cancelled(), request.failed());
  if (request.failed()) {
    database_.Execute(
        "UPDATE points SET result = NULL, cached = 0 WHERE sweep = ? AND NOT (SELECT succeeded FROM results WHERE id = "
        "result)",
        id);
    database_.Execute(
        "UPDATE sweeps SET failed = 0, cached = (SELECT sum(cached) FROM points WHERE sweep = ?1) WHERE id = ?1", id);
  }
  database_.Execute(
      "UPDATE sweeps SET pending = pending + ?1, finished = iif(?1 > 0, NULL, finished), seconds_limit = ?2, "
      "memory_limit = ?3, own_workers = 0 WHERE id = ?4",
      added, limits.seconds(), limits.memory_bytes(), id);
}

std::vector<int64_t> SweepStore::FinishedBefore(const std::string& owner, double time) {
  return Integers(database_.Select("SELECT id FROM sweeps WHERE finished < ?1 AND ?2 IN ('', owner)", time, owner));
}

void SweepStore::Remove(int64_t id) {
  database_.Execute("DELETE FROM queue WHERE sweep = ?", id);
  database_.Execute("DELETE FROM points WHERE sweep = ?", id);
  database_.Execute("DELETE FROM sweeps WHERE id = ?", id);
}

void SweepStore::DropUnused() {
  for (const int64_t id : Integers(database_.Select("SELECT id FROM sweeps WHERE received < points AND submitted < ?",
                                                    UnixSeconds() - kAbandonedAfterSeconds))) {
    Remove(id);
  }
  database_.Execute("DELETE FROM results WHERE id NOT IN (SELECT result FROM points WHERE result IS NOT NULL)");
  database_.Execute("DELETE FROM jobs WHERE id NOT IN (SELECT job FROM points)");
  database_.Execute(
      "DELETE FROM file_uses WHERE iif(result = 0, job NOT IN (SELECT id FROM jobs), result NOT IN (SELECT id FROM "
      "results))");
}

bool SweepStore::UsesFile(const std::string& hash) {
  return database_.SelectInteger("SELECT 1 FROM file_uses WHERE hash = ? LIMIT 1", hash).has_value();
}

}  // namespace simyard::server
