// The commands that read results.

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/host.h"
#include "base/status.h"
#include "client/commands/options.h"
#include "client/compare/diff.h"
#include "client/results/export.h"
#include "client/sweeps.h"

namespace simyard::client {
namespace {

void WarnIfPending(const Sweep& sweep) {
  if (!sweep.has_finished()) Say("Sweep ", sweep.id(), " has not ended. ", Summary(sweep));
}

struct ResultsCommand {
  int64_t id = 0;
  Output output;
  Target target;

  void Declare(CLI::App& app) {
    DeclareSweepId(app, id);
    output.Declare(app);
    DeclareTarget(app, target);
  }

  absl::Status Run() const {
    ASSIGN_OR_RETURN(const auto session, Session::Open(target));
    ASSIGN_OR_RETURN(const Sweep sweep, GetSweep(session->connection(), id));
    RETURN_IF_ERROR(output.Write(session->connection(), id));
    WarnIfPending(sweep);
    return Verdict(sweep);
  }
};

struct DiffCommand {
  std::string before;
  std::string after;
  Format format = Format::kTable;
  Names metrics;
  Target target;

  void Declare(CLI::App& app) {
    app.add_option("BEFORE", before, "A sweep's id, or SWEEP:POINT")->required()->type_name("");
    app.add_option("AFTER", after, "The same, to compare with it")->required()->type_name("");
    DeclareFormat(app, format);
    DeclareList(app, "--metrics", metrics, "The metrics to compare [all]")->type_name("A,B");
    DeclareTarget(app, target);
  }

  static absl::StatusOr<Sheet> Open(rpc::Connection& connection, const std::string& text) {
    const auto [first, second] = std::pair<std::string, std::string>(absl::StrSplit(text, absl::MaxSplits(':', 1)));
    int64_t id = 0;
    int64_t point = 0;
    if (!absl::SimpleAtoi(first, &id) || (text.contains(':') && !absl::SimpleAtoi(second, &point)))
      return BadInput("expected a sweep such as 7, or a point such as 7:12, not ", Quoted(text));
    ASSIGN_OR_RETURN(const Sweep sweep, GetSweep(connection, id));
    WarnIfPending(sweep);
    if (!text.contains(':')) return Sheet(RowsOf(connection, id, /*with_tasks=*/true));
    ASSIGN_OR_RETURN(const Row row, GetRow(connection, sweep, point));
    Sheet sheet;
    sheet.Add(row);
    return sheet;
  }

  absl::Status Run() const {
    ASSIGN_OR_RETURN(const auto session, Session::Open(target));
    ASSIGN_OR_RETURN(const Sheet first, Open(session->connection(), before));
    ASSIGN_OR_RETURN(const Sheet second, Open(session->connection(), after));
    ASSIGN_OR_RETURN(const DiffCounts counts, WriteDiff(first, second, metrics, format, Print));
    std::fflush(stdout);
    Say(Counted(counts.same + counts.changed, "point"), " matched: ", counts.same, " same, ", counts.changed,
        " changed. ", counts.only_before, " only in ", before, ", and ", counts.only_after, " only in ", after, ".");
    return absl::OkStatus();
  }
};

struct ExportCommand {
  std::vector<int64_t> ids;
  std::string file;
  Target target;

  void Declare(CLI::App& app) {
    app.add_option("SWEEP", ids, "The sweeps' ids")->required()->type_name("");
    app.add_option("-o,--output", file, "The file to write")->required()->type_name("FILE");
    DeclareTarget(app, target);
  }

  absl::Status Run() const {
    ASSIGN_OR_RETURN(const auto session, Session::Open(target));
    std::vector<ExportedSweep> sweeps;
    for (const int64_t id : std::set(ids.begin(), ids.end())) {
      ASSIGN_OR_RETURN(const Sweep sweep, GetSweep(session->connection(), id));
      WarnIfPending(sweep);
      sweeps.push_back({sweep, Sheet(RowsOf(session->connection(), id, /*with_tasks=*/true))});
    }
    RETURN_IF_ERROR(Export(sweeps, file));
    Say("Wrote ", file, ".");
    return absl::OkStatus();
  }
};

}  // namespace

void AddResultCommands(Commands& commands) {
  CLI::App& root = commands.root();
  commands.Add<ResultsCommand>(
      root, "results", "Prints a sweep's rows, or a table made from them",
      "  simyard results 7 --format csv > study.csv\n"
      "  simyard results 7 --average --where 'load<=0.5' --pivot policy --metrics task_latency_mean_cycles\n"
      "  simyard results 7 --speedup system=host --pivot system --format latex\n"
      "  simyard results 7 --pareto time_ns:min,energy_nj:min");
  commands.Add<DiffCommand>(root, "diff", "Shows what differs between two sweeps, or two points",
                            "  simyard diff 7 8\n  simyard diff 7:0 7:3");
  commands.Add<ExportCommand>(root, "export", "Writes sweeps to a SQLite file of their own",
                              "  simyard export 7 8 -o study.db");
}

}  // namespace simyard::client
