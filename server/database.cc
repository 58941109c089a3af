#include "server/database.h"

#include <fcntl.h>
#include <sqlite3.h>

#include "SQLiteCpp/Backup.h"
#include "absl/time/clock.h"
#include "base/status.h"
#include "server/schema.h"

namespace simyard::server {
namespace {

constexpr int kApplicationId = 0x53796172;
constexpr int kPagesInBackupStep = 1024;

absl::Status Guarded(Database::Work work) {
  try {
    return work();
  } catch (const SQLite::Exception& error) {
    const bool disk = error.getErrorCode() == SQLITE_FULL || error.getErrorCode() == SQLITE_IOERR;
    return {disk ? absl::StatusCode::kResourceExhausted : absl::StatusCode::kDataLoss,
            absl::StrCat("the store failed: ", error.what(), disk ? "; check the server's free space" : "")};
  }
}

}  // namespace

std::string_view Query::Bytes(int column) const {
  const SQLite::Column value = statement_.getColumn(column);
  const auto* const data = static_cast<const char*>(value.getBlob());
  return {data, static_cast<size_t>(value.getBytes())};
}

absl::StatusOr<std::unique_ptr<Database>> Database::Open(const Path& path) {
  // SQLite would create the file for all to read. Its log takes the same mode.
  RETURN_IF_ERROR(File::Open(path, O_RDWR | O_CREAT).status());
  // Counting its memory would cost SQLite a lock on every allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  std::unique_ptr<Database> database;
  RETURN_IF_ERROR(At(path.string(), Guarded([&] {
                       database.reset(new Database(path));
                       return database->Migrate();
                     })));
  return database;
}

absl::Status Database::Migrate() {
  // With an exclusive lock the write-ahead log needs no shared memory, which a network file system lacks.
  sqlite_.exec("PRAGMA locking_mode = EXCLUSIVE");
  const int format = sqlite_.execAndGet("PRAGMA user_version").getInt();
  const bool empty = sqlite_.execAndGet("SELECT count(*) FROM sqlite_schema").getInt() == 0;
  if (!empty && sqlite_.execAndGet("PRAGMA application_id").getInt() != kApplicationId) {
    return absl::FailedPreconditionError("this database is not a Simyard store");
  }
  if (format > std::ssize(kMigrations)) {
    return absl::FailedPreconditionError(absl::StrCat("the store has format ", format,
                                                      ", from a newer release, and this one reads up to ",
                                                      std::size(kMigrations), "; upgrade Simyard"));
  }
  sqlite_.exec(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -65536;"
      "PRAGMA wal_autocheckpoint = 8192; PRAGMA journal_size_limit = 67108864");
  for (int step = format; step < std::ssize(kMigrations); ++step) {
    sqlite_.exec(absl::StrCat("BEGIN;", kMigrations[step], "; PRAGMA application_id = ", kApplicationId,
                              "; PRAGMA user_version = ", step + 1, "; COMMIT"));
  }
  return absl::OkStatus();
}

absl::Status Database::Read(Work work) {
  const absl::MutexLock lock(mutex_);
  return Guarded(work);
}

absl::Status Database::Write(Work work) {
  Writer self{.work = work};
  std::vector<Writer*> group;
  {
    const absl::MutexLock lock(writers_mutex_);
    writers_.push_back(&self);
    const auto done_or_next = [&]() ABSL_NO_THREAD_SAFETY_ANALYSIS { return self.done || !committing_; };
    writers_mutex_.Await(absl::Condition(&done_or_next));
    if (self.done) return self.status;
    committing_ = true;
    group.swap(writers_);
  }
  Commit(group);
  const absl::MutexLock lock(writers_mutex_);
  for (Writer* writer : group) writer->done = true;
  committing_ = false;
  return self.status;
}

void Database::Commit(const std::vector<Writer*>& group) {
  const absl::MutexLock lock(mutex_);
  const absl::Time start = absl::Now();
  const absl::Status status = Guarded([&] {
    Execute("BEGIN");
    for (Writer* writer : group) writer->status = writer->work();
    Execute("COMMIT");
    return absl::OkStatus();
  });
  if (status.ok()) {
    if (hooks_.committed) hooks_.committed(absl::ToDoubleSeconds(absl::Now() - start));
    return;
  }
  for (Writer* writer : group) writer->status = status;
  // SQLite may have rolled back already.
  sqlite_.tryExec("ROLLBACK");
  Guarded([&] {
    if (hooks_.rolled_back) hooks_.rolled_back();
    return absl::OkStatus();
  }).IgnoreError();
}

absl::Status Database::CopyTo(const Path& path) {
  std::optional<SQLite::Database> copy;
  std::optional<SQLite::Backup> backup;
  absl::Status status = Read([&] {
    copy.emplace(path.string(), SQLite::OPEN_READWRITE);
    copy->exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    backup.emplace(*copy, sqlite_);
    return absl::OkStatus();
  });
  // SQLite repeats in the copy what is written through this connection meanwhile.
  for (bool done = false; status.ok() && !done; absl::SleepFor(absl::Milliseconds(1))) {
    status = Read([&] {
      done = backup->executeStep(kPagesInBackupStep) == SQLITE_DONE;
      return absl::OkStatus();
    });
  }
  const absl::MutexLock lock(mutex_);
  backup.reset();
  return status;
}

}  // namespace simyard::server
