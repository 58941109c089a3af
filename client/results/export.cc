#include "client/results/export.h"

#include <sqlite3.h>

#include <algorithm>

#include "SQLiteCpp/Database.h"
#include "SQLiteCpp/Statement.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "client/escape.h"
#include "client/output_file.h"
#include "client/results/formats.h"
#include "client/spec/resolved.h"

namespace simyard::client {
namespace {

// SQLite keeps this at a fixed place in the file's header.
constexpr std::string_view kApplicationId = "Syex";
constexpr size_t kApplicationIdOffset = 68;
constexpr int kFormat = 1;

constexpr char kFixedColumns[] =
    "sweep, point, name, state, cached, error, fingerprint, cpu_seconds, wall_seconds, worker";
constexpr int kFixedCount = 10;

std::string SqlQuoted(const std::string& text, const std::string& quote) {
  return absl::StrCat(quote, absl::StrReplaceAll(text, {{quote, quote + quote}}), quote);
}

// One row for each of `columns` that a point has a value in.
std::string LongView(const Names& columns, std::string_view name) {
  const std::string cases = absl::StrJoin(columns, " ", [](std::string* out, const std::string& column) {
    absl::StrAppend(out, "WHEN ", SqlQuoted(column, "'"), " THEN results.", SqlQuoted(column, "\""));
  });
  return absl::StrCat(
      "SELECT * FROM (SELECT sweep, point, columns.name AS ", name, ", CASE columns.name WHEN NULL THEN NULL ", cases,
      " END AS value FROM results CROSS JOIN columns WHERE kind = '", name, "') WHERE value IS NOT NULL");
}

class Writer {
 public:
  Writer(const Path& path, const Columns& columns)
      : database_(path.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX) {
    uint32_t id = 0;
    for (const char letter : kApplicationId) id = id << 8 | letter;
    std::string own_columns;
    std::string places = "?";
    for (const Names* names : {&columns.params, &columns.metrics}) {
      for (const std::string& name : *names) {
        absl::StrAppend(&own_columns, ", ", SqlQuoted(name, "\""));
        places_.emplace(name, kFixedCount + std::ssize(places_) + 1);
      }
    }
    for (int i = 1; i < kFixedCount + std::ssize(places_); ++i) places += ", ?";
    database_.exec(absl::StrCat(
        "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA application_id = ", id,
        "; PRAGMA user_version = ", kFormat, R"sql(; BEGIN;
        CREATE TABLE sweeps (sweep INTEGER PRIMARY KEY, name TEXT, owner TEXT, submitted TEXT, finished TEXT, points INTEGER);
        CREATE TABLE columns (name TEXT, kind TEXT);
        CREATE TABLE quantities (text TEXT PRIMARY KEY, number);
        CREATE TABLE specs (sweep INTEGER, point INTEGER, spec TEXT, PRIMARY KEY (sweep, point));
        CREATE VIEW settings AS SELECT sweep, point, key, value FROM specs, json_each(spec);
        CREATE TABLE results ()sql",
        kFixedColumns, own_columns, ", PRIMARY KEY (sweep, point));", "CREATE VIEW metrics AS ",
        LongView(columns.metrics, "metric"), ";",
        "CREATE VIEW params AS SELECT swept.*, iif(typeof(value) = 'text', quantities.number, value) AS number FROM (",
        LongView(columns.params, "key"), ") AS swept LEFT JOIN quantities ON text = value"));
    for (const std::string& name : columns.params) Insert("INSERT INTO columns VALUES (?, 'key')", name);
    for (const std::string& name : columns.metrics) Insert("INSERT INTO columns VALUES (?, 'metric')", name);
    for (const auto& [key, words] : columns.words) {
      for (const std::string& word : words) {
        if (const auto number = NumberOf(Text("", word)))
          Insert("INSERT OR IGNORE INTO quantities VALUES (?, ?)", word, static_cast<double>(*number));
      }
    }
    add_result_.emplace(database_, absl::StrCat("INSERT INTO results VALUES (", places, ")"));
    add_spec_.emplace(database_, "INSERT INTO specs VALUES (?, ?, ?)");
  }

  absl::Status Add(const ExportedSweep& exported) {
    const Sweep& sweep = exported.sweep;
    Insert("INSERT INTO sweeps VALUES (?, ?, ?, datetime(?, 'unixepoch'), datetime(nullif(?, 0), 'unixepoch'), ?)",
           sweep.id(), ValidUtf8(sweep.options().name()), sweep.owner(), sweep.submitted(), sweep.finished(),
           sweep.points());
    return exported.rows.ForEach([&](const Row& row) {
      AddResult(sweep.id(), row);
      ASSIGN_OR_RETURN(const auto keys, ResolvedKeys(row.task().spec()));
      std::string json = "{";
      for (const NamedValue& key : keys) AppendJsonMember(key, json);
      Run(*add_spec_, sweep.id(), row.point(), json += '}');
      return absl::OkStatus();
    });
  }

  void Finish() { database_.exec("COMMIT"); }

 private:
  static void Run(SQLite::Statement& statement, const auto&... values) {
    int place = 0;
    (statement.bind(++place, values), ...);
    statement.exec();
    statement.reset();
    statement.clearBindings();
  }

  void Insert(const char* sql, const auto&... values) {
    SQLite::Statement statement(database_, sql);
    Run(statement, values...);
  }

  void Bind(int place, const NamedValue& value) {
    if (value.has_real()) return add_result_->bind(place, value.real());
    // SQLite's integers are signed.
    if (value.has_text() || value.large_integer() > INT64_MAX)
      return add_result_->bind(place, ValidUtf8(ExactText(value)));
    add_result_->bind(place, static_cast<int64_t>(NumberOf(value).value_or(value.flag())));
  }

  void AddResult(int64_t sweep, const Row& row) {
    for (const Values* values : {&row.label().params(), &row.outcome().metrics()}) {
      for (const NamedValue& value : *values) {
        // A sweep that is running may have gained a metric since the columns were read.
        if (const auto place = places_.find(value.name()); place != places_.end()) Bind(place->second, value);
      }
    }
    if (row.state() == Row::FAILED) add_result_->bind(6, ValidUtf8(row.outcome().error()));
    add_result_->bind(7, row.task().fingerprint());
    if (row.has_outcome()) {
      add_result_->bind(8, row.outcome().cpu_seconds());
      add_result_->bind(9, row.outcome().wall_seconds());
      add_result_->bind(10, ValidUtf8(row.outcome().worker()));
    }
    Run(*add_result_, sweep, row.point(), ValidUtf8(row.label().name()), StateName(row), int64_t{row.cached()});
  }

  SQLite::Database database_;
  absl::flat_hash_map<std::string, int> places_;
  std::optional<SQLite::Statement> add_result_;
  std::optional<SQLite::Statement> add_spec_;
};

absl::Status CheckMayReplace(const Path& file) {
  std::string header;
  const absl::Status read = ReadChunks(file, [&](std::string_view chunk) {
    header = chunk.substr(0, kApplicationIdOffset + kApplicationId.size());
    return absl::CancelledError();
  });
  if (!absl::IsCancelled(read) || header.ends_with(kApplicationId)) return absl::OkStatus();
  return BadInput(file.string(), ": the file exists, and is not an export; remove it, or choose another name");
}

}  // namespace

absl::Status Export(std::span<const ExportedSweep> sweeps, const Path& file) {
  RETURN_IF_ERROR(CheckMayReplace(file));
  Columns columns;
  for (const ExportedSweep& exported : sweeps) {
    RETURN_IF_ERROR(exported.rows.ForEach([&](const Row& row) {
      columns.Add(row);
      return absl::OkStatus();
    }));
  }
  return ReplaceFile(file, [&](const PendingFile& pending) {
    try {
      Writer writer(pending.path(), columns);
      for (const ExportedSweep& exported : sweeps) RETURN_IF_ERROR(writer.Add(exported));
      writer.Finish();
      return absl::OkStatus();
    } catch (const SQLite::Exception& error) {
      return absl::Status(
          error.getErrorCode() == SQLITE_FULL ? absl::StatusCode::kResourceExhausted : absl::StatusCode::kInternal,
          absl::StrCat(file.string(), ": ", error.what()));
    }
  });
}

}  // namespace simyard::client
