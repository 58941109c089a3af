#include "server/sql.h"

#include <sqlite3.h>

#include <bit>
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "crc32c/crc32c.h"

namespace simyard::server {
namespace {

// Stored checksums depend on every detail: each argument adds its type and its value or length, then any bytes.
void Crc(sqlite3_context* context, int count, sqlite3_value** arguments) {
  uint32_t crc = 0;
  for (sqlite3_value* value : std::span(arguments, count)) {
    int64_t head[2] = {sqlite3_value_type(value), 0};
    std::string_view bytes;
    if (head[0] == SQLITE_INTEGER) {
      head[1] = sqlite3_value_int64(value);
    } else if (head[0] == SQLITE_FLOAT) {
      head[1] = std::bit_cast<int64_t>(sqlite3_value_double(value));
    } else if (head[0] != SQLITE_NULL) {
      const auto* const data = static_cast<const char*>(sqlite3_value_blob(value));
      head[1] = sqlite3_value_bytes(value);
      bytes = {data, static_cast<size_t>(head[1])};
    }
    crc = crc32c::Extend(crc, reinterpret_cast<const uint8_t*>(head), sizeof(head));
    if (!bytes.empty()) crc = crc32c::Extend(crc, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  }
  sqlite3_result_int(context, static_cast<int32_t>(crc));
}

SQLite::Database OpenFile(const Path& path, Sql::Mode mode) {
  // Counting its memory would cost SQLite a lock on every allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  const bool frozen = mode == Sql::Mode::kFrozen;
  const std::string name =
      absl::StrReplaceAll(std::filesystem::absolute(path).string(), {{"%", "%25"}, {"?", "%3f"}, {"#", "%23"}});
  return {path == Sql::kInMemory ? Sql::kInMemory : absl::StrCat("file://", name, frozen ? "?immutable=1" : ""),
          (frozen ? SQLite::OPEN_READONLY : SQLite::OPEN_READWRITE) | SQLite::OPEN_URI | SQLite::OPEN_NOMUTEX};
}

}  // namespace

absl::Status Damage(std::string_view what) {
  return absl::DataLossError(
      absl::StrCat("the store is damaged: ", what, "; stop its server, and use `simyard verify --repair`"));
}

absl::Status Guarded(absl::FunctionRef<absl::Status()> work) {
  try {
    return work();
  } catch (const SQLite::Exception& error) {
    switch (error.getErrorCode()) {
      case SQLITE_FULL:
      case SQLITE_IOERR:
      case SQLITE_CANTOPEN:
        return absl::ResourceExhaustedError(
            absl::StrCat("the store failed: ", error.what(),
                         "; `simyard usage` shows its free space, and `simyard remove` makes room"));
      case SQLITE_READONLY:
        return absl::PermissionDeniedError("the store can only be read; to change it, copy it elsewhere");
      case SQLITE_BUSY:
        return absl::FailedPreconditionError("another program has the store's database open");
      default:
        return Damage(error.what());
    }
  }
}

std::string_view Query::Bytes(int column) const {
  const SQLite::Column value = statement_.getColumn(column);
  const auto* const data = static_cast<const char*>(value.getBlob());
  return {data, static_cast<size_t>(value.getBytes())};
}

Sql::Sql(const Path& path, Mode mode) : sqlite_(OpenFile(path, mode)) {
  sqlite_.createFunction("crc", -1, /*abDeterministic=*/true, nullptr, Crc);
  // With an exclusive lock the write-ahead log needs no shared memory, which a network file system lacks.
  if (mode == Mode::kWrite) Script("PRAGMA locking_mode = EXCLUSIVE");
}

void Sql::InsertRow(const char* sql, const Query& row, int columns) {
  SQLite::Statement& statement = Bound(sql);
  for (int i = 0; i < columns; ++i) {
    const SQLite::Column value = row.statement_.getColumn(i);
    if (value.isInteger()) {
      Bind(statement, i + 1, value.getInt64());
    } else if (value.isFloat()) {
      Bind(statement, i + 1, value.getDouble());
    } else if (value.isText()) {
      Bind(statement, i + 1, value.getString());
    } else if (value.isBlob()) {
      Bind(statement, i + 1, Blob{row.Bytes(i)});
    } else {
      statement.bind(i + 1);
    }
  }
  Query(statement).Next();
}

}  // namespace simyard::server
