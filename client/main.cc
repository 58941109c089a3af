#include <malloc.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <new>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/strings/str_join.h"
#include "absl/synchronization/mutex.h"
#include "base/file.h"
#include "base/host.h"
#include "client/commands/command.h"
#include "client/interrupt.h"
#include "sim/run.h"
#include "worker/job_process.h"

namespace simyard::client {
namespace {

constexpr char kRelease[] = "0.1.0";
constexpr int kBadInputExit = 2;

constexpr int kServiceFaultExit = 3;

// Any thread may call this, and it must not allocate. The store survives an end at any point.
[[noreturn]] void EndForWantOfMemory() {
  std::fputs("error: out of memory; raise this process's limit, or use a smaller input\n", stderr);
  _exit(kServiceFaultExit);
}

int ExitStatusFor(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kOk:
      return 0;
    case absl::StatusCode::kAborted:
      return 1;
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kOutOfRange:
      return kBadInputExit;
    case absl::StatusCode::kCancelled:
      return kInterruptedExit;
    default:
      return kServiceFaultExit;
  }
}

std::string ExplainUsageError(const CLI::App& root, const CLI::ParseError& error, std::string_view first_word) {
  std::vector<std::string> names;
  for (const CLI::App* command : root.get_subcommands({})) names.push_back(command->get_name());
  if (!std::ranges::contains(names, first_word))
    return absl::StrCat("unknown command ", Quoted(first_word), ": ", ExpectedOneOf(names, first_word));
  return absl::StrCat(error.what(), "; see `simyard ", first_word, " --help`");
}

int Main(int argc, char** argv) {
  CLI::App app("Simyard runs computer-architecture experiments, and keeps their results.", "simyard");
  app.get_formatter()->column_width(28);
  app.get_formatter()->enable_footer_formatting(false);
  app.set_version_flag("--version",
                       [] { return absl::StrCat("simyard ", kRelease, " ", absl::StrJoin(sim::Fingerprints(), " ")); });
  app.footer(
      "Start with:\n  simyard run examples/tour.yaml\n  simyard run --help\n\n"
      "Exit status: 0 success, 1 a job or a check failed, 2 bad input, 3 service unreachable or access denied.");
  Commands commands(app);
  AddExperimentCommands(commands);
  AddCheckCommand(commands);
  AddResultCommands(commands);
  AddListingCommands(commands);
  AddSweepCommands(commands);
  AddPageCommands(commands);
  AddServiceCommands(commands);
  AddStoreCommands(commands);
  AddEscaCommands(commands);
  AddKernelCommands(commands);
  app.require_subcommand(1);
  if (argc == 1) {
    Say(app.help());
    return kBadInputExit;
  }
  if (argv[1] == kCompleteArgument) {
    for (const std::string& word : Completions(app, std::vector<std::string>(argv + 2, argv + argc)))
      std::puts(word.c_str());
    return 0;
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    Say("error: ", ExplainUsageError(app, error, argv[1]));
    return kBadInputExit;
  }

  absl::Status status = commands.RunChosen();
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) status = FileError("standard output");
  if (!status.ok()) Say(absl::IsCancelled(status) ? "" : "error: ", status.message());
  return ExitStatusFor(status);
}

}  // namespace
}  // namespace simyard::client

int main(int argc, char** argv) {
  // Batches free thousands of small messages at once, which the allocator's fast bins then spend long merging.
  mallopt(M_MXFAST, 0);
  if (argc == 2 && std::string_view(argv[1]) == simyard::worker::kJobProcessArgument)
    return simyard::worker::RunJobProcess();
  std::set_new_handler(simyard::client::EndForWantOfMemory);
  // `bazel run` starts elsewhere, and relative paths must mean what the user meant.
  if (const char* directory = std::getenv("BUILD_WORKING_DIRECTORY")) std::ignore = chdir(directory);
  // gRPC logs what the commands report in their own words.
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  const int status = simyard::client::Main(argc, argv);
  // Every store is closed by now; waiting for gRPC's threads to wind down would only add time.
  std::fflush(nullptr);
  _exit(status);
}
