#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "SQLiteCpp/Database.h"
#include "SQLiteCpp/Statement.h"
#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "base/file.h"

namespace simyard::server {

// Marks an argument as bytes, where a plain string is text.
struct Blob {
  std::string_view bytes;
};

// A statement that is being stepped through. What it returns lasts until the next step.
class Query {
 public:
  explicit Query(SQLite::Statement& statement) : statement_(statement) {}
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  ~Query() { statement_.tryReset(); }

  bool Next() { return statement_.executeStep(); }
  bool IsNull(int column) const { return statement_.isColumnNull(column); }
  int64_t Integer(int column) const { return statement_.getColumn(column).getInt64(); }
  double Real(int column) const { return statement_.getColumn(column).getDouble(); }
  std::string_view Bytes(int column) const;

 private:
  SQLite::Statement& statement_;
};

// The store's one SQLite connection, fully synced. Its lock also guards whatever else the work passed to it touches.
class Database {
 public:
  using Work = absl::FunctionRef<absl::Status()>;
  struct Hooks {
    // Runs under the lock when a transaction has failed, to undo what its work did in memory.
    std::function<void()> rolled_back;
    std::function<void(double seconds)> committed;
  };

  // Creates or migrates the schema. Refuses a file from a newer release.
  static absl::StatusOr<std::unique_ptr<Database>> Open(const Path& path);

  void SetHooks(Hooks hooks) { hooks_ = std::move(hooks); }

  absl::Status Read(Work work);

  // Returns once the work is on disk. Work that arrives during a commit shares the next one, perhaps on another
  // thread. It may return an error of its own only before it has changed anything; if SQLite fails, nothing is kept.
  absl::Status Write(Work work);

  // Writes a consistent copy to an empty file, letting other work run in between.
  absl::Status CopyTo(const Path& path);

  // These are for use inside Read and Write. `sql` must be a literal.
  template <typename... Arguments>
  Query Select(const char* sql, const Arguments&... arguments) {
    return Query(Bound(sql, arguments...));
  }
  template <typename... Arguments>
  std::optional<int64_t> SelectInteger(const char* sql, const Arguments&... arguments) {
    Query query = Select(sql, arguments...);
    return query.Next() ? std::optional(query.Integer(0)) : std::nullopt;
  }
  // Returns the number of rows changed.
  template <typename... Arguments>
  int64_t Execute(const char* sql, const Arguments&... arguments) {
    Select(sql, arguments...).Next();
    return sqlite_.getChanges();
  }
  // Returns the new row's id.
  template <typename... Arguments>
  int64_t Insert(const char* sql, const Arguments&... arguments) {
    Execute(sql, arguments...);
    return sqlite_.getLastInsertRowid();
  }

 private:
  struct Writer {
    Work work;
    absl::Status status;
    bool done = false;
  };

  explicit Database(const Path& path) : sqlite_(path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX) {}

  template <typename... Arguments>
  SQLite::Statement& Bound(const char* sql, const Arguments&... arguments) {
    auto& statement = statements_[sql];
    if (statement == nullptr) statement = std::make_unique<SQLite::Statement>(sqlite_, sql);
    [[maybe_unused]] int index = 0;
    (Bind(*statement, ++index, arguments), ...);
    return *statement;
  }
  template <typename Value>
  static void Bind(SQLite::Statement& statement, int index, const Value& value) {
    if constexpr (std::is_same_v<Value, Blob>) {
      statement.bind(index, static_cast<const void*>(value.bytes.empty() ? "" : value.bytes.data()),
                     static_cast<int>(value.bytes.size()));
    } else if constexpr (std::is_same_v<Value, std::optional<int64_t>>) {
      value ? statement.bind(index, *value) : statement.bind(index);
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      statement.bind(index, static_cast<int64_t>(value));
    } else {
      statement.bind(index, value);
    }
  }

  absl::Status Migrate();
  void Commit(const std::vector<Writer*>& group);

  absl::Mutex mutex_;
  SQLite::Database sqlite_;
  absl::flat_hash_map<const char*, std::unique_ptr<SQLite::Statement>> statements_;
  Hooks hooks_;

  absl::Mutex writers_mutex_;
  std::vector<Writer*> writers_ ABSL_GUARDED_BY(writers_mutex_);
  bool committing_ ABSL_GUARDED_BY(writers_mutex_) = false;
};

}  // namespace simyard::server
