#include "sim/noc/traffic/trace.h"

#include <istream>
#include <limits>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "base/text.h"
#include "sim/input/table_reader.h"

namespace simyard::sim::noc {
namespace {

enum Column { kCycle, kSource, kDestination, kFlits, kId, kWaitsFor, kWaitCycles };

constexpr int64_t kLongestWait = 1'000'000'000;
constexpr size_t kRowsBetweenDrops = 1 << 12;

// pandas turns a column of numbers with gaps into reals, so 3 and 3.0 must be one name.
std::string_view WithoutZeroFraction(std::string_view name) {
  const size_t point = name.find_first_not_of("0123456789");
  const bool whole = point != 0 && point != std::string_view::npos && name[point] == '.' &&
                     name.find_first_not_of('0', point + 1) == std::string_view::npos;
  return whole ? name.substr(0, point) : name;
}

// As R, NumPy, Python and databases write a missing value.
bool IsMissing(std::string_view cell) {
  return cell.empty() || cell == "NA" || cell == "<NA>" || cell == "nan" || cell == "NaN" || cell == "None" ||
         cell == "NULL";
}

// Packets are named by the `id` column or, without one, by their row's number from 0.
class WaitReader {
 public:
  absl::Status Read(const TableReader& table, uint32_t row, int64_t delay, Trace& trace) {
    if (!IsMissing(table.Text(kWaitCycles))) {
      ASSIGN_OR_RETURN(delay, table.Integer(kWaitCycles, 0, kLongestWait));
    }
    const std::string_view names = table.Text(kWaitsFor);
    if (names.contains(',') && table.Integer(kWaitsFor, 0, Trace::kMostPackets).ok())
      return table.lines().Error("waits_for: ", Quoted(names), " may be one number or two; put spaces between names");
    for (const std::string_view name : absl::StrSplit(names, absl::ByAnyChar(" ,;|"), absl::SkipEmpty())) {
      std::optional<uint32_t> found = RowNamed(table, name);
      // A list may be printed as Python or JSON has it.
      const std::string bare = found ? "" : absl::StrReplaceAll(name, {{"[", ""}, {"]", ""}, {"'", ""}, {"\"", ""}});
      if (!found) found = RowNamed(table, bare);
      if (!found && IsMissing(bare)) continue;
      const uint32_t awaited = found.value_or(row);
      if (awaited >= row) {
        return table.lines().Error("waits_for: expected the ", table.Has(kId) ? "id" : "number, from 0,",
                                   " of an earlier packet, not ", Quoted(name));
      }
      trace.waits.push_back({awaited, row, delay});
      trace.rows.back().waits = true;
    }
    if (!table.Text(kId).empty() && !rows_.try_emplace(WithoutZeroFraction(table.Text(kId)), row).second) {
      return table.lines().Error("id: ", Quoted(table.Text(kId)), " is already the id of an earlier packet");
    }
    return absl::OkStatus();
  }

 private:
  std::optional<uint32_t> RowNamed(const TableReader& table, std::string_view name) const {
    if (table.Has(kId)) {
      const auto named = rows_.find(WithoutZeroFraction(name));
      return named == rows_.end() ? std::nullopt : std::optional(named->second);
    }
    const std::optional<absl::int128> number = ParseWhole(name, ',');
    if (!number || *number < 0 || *number > Trace::kMostPackets) return std::nullopt;
    return static_cast<uint32_t>(*number);
  }

  absl::flat_hash_map<std::string, uint32_t> rows_;
};

absl::StatusOr<Trace> Read(std::istream& in, const TraceOptions& options, bool keeps_rows) {
  if (options.region) return BadInput("only a netrace file has regions; leave out noc.trace.region");
  const int nodes = options.nodes;
  TableReader table(in, {{"cycle"},
                         {"source", true, "src"},
                         {"destination", true, "dst"},
                         {"flits"},
                         {"id", false},
                         {"waits_for", false},
                         {"wait_cycles", false}});
  Trace trace;
  WaitReader waits;
  size_t count = 0;
  int64_t flits = 0;
  for (; count != options.packets && table.NextRow(); ++count) {
    if (count == Trace::kMostPackets) return table.lines().Error("the limit is ", Trace::kMostPackets, " packets");
    if (!keeps_rows && count % kRowsBetweenDrops == 0) trace = {};
    Trace::Row& row = trace.rows.emplace_back();
    ASSIGN_OR_RETURN(row.cycle, table.Integer(kCycle, 0, Trace::kLastCycle));
    ASSIGN_OR_RETURN(row.source, table.Integer(kSource, 0, nodes - 1));
    ASSIGN_OR_RETURN(row.destination, table.Integer(kDestination, 0, nodes - 1));
    ASSIGN_OR_RETURN(row.flits, table.Integer(kFlits, 1, std::numeric_limits<uint16_t>::max()));
    if (row.flits == flits && absl::EndsWithIgnoreCase(table.Text(kId), "total"))
      return table.lines().Error("this looks like a row of totals; delete it, or give the packet another id");
    flits += row.flits;
    if (table.Has(kWaitsFor) && !options.ignore_waits)
      RETURN_IF_ERROR(waits.Read(table, count, options.wait_cycles, trace));
    if (table.Has(kId)) {
      const std::string_view id = WithoutZeroFraction(table.Text(kId));
      trace.ids.append(id.substr(0, id.find('\0'))).push_back('\0');
    }
  }
  RETURN_IF_ERROR(table.status());
  if (count == 0) return BadInput("the trace has a header but no packets");
  return trace;
}

}  // namespace

absl::StatusOr<Trace> ReadTrace(std::istream& in, const TraceOptions& options) {
  return Read(in, options, /*keeps_rows=*/true);
}

absl::Status CheckTrace(std::istream& in, const TraceOptions& options) {
  return Read(in, options, /*keeps_rows=*/false).status();
}

}  // namespace simyard::sim::noc
