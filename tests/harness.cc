#include "tests/harness.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "absl/log/check.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "nlohmann/json.hpp"

namespace simyard::harness {
namespace {

std::vector<char*> Pointers(const Arguments& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

int64_t NumberAfter(const std::string& text, std::string_view prefix) {
  const size_t at = text.find(prefix);
  CHECK_NE(at, std::string::npos) << prefix << " in " << text;
  return std::stoll(text.substr(at + prefix.size()));
}

}  // namespace

Path Runfile(const Path& path) {
  static const Path root = std::filesystem::current_path();
  return root / path;
}

std::string Slurp(const Path& path) { return ReadFile(path, SIZE_MAX).value(); }

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "simyard-test-XXXXXX";
  PCHECK(mkdtemp(name.data()) != nullptr);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path Scratch::Write(const Path& name, std::string_view text) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << text;
  return path_ / name;
}

std::vector<nlohmann::json> Finished::Rows() const {
  std::vector<nlohmann::json> rows;
  for (const std::string_view line : absl::StrSplit(out, '\n', absl::SkipEmpty()))
    rows.push_back(nlohmann::json::parse(line));
  return rows;
}

const Finished& Finished::Succeeded() const {
  CHECK_EQ(status, 0) << err;
  return *this;
}

Process::Process(const Arguments& command, const Options& options)
    : out_(File::Anonymous().value()),
      err_((options.error_file ? File::Open(*options.error_file, O_RDWR | O_NOCTTY) : File::Anonymous()).value()),
      start_(absl::Now()) {
  Arguments environment = options.environment;
  for (const char* name : {"PATH", "TMPDIR"}) {
    if (const char* value = std::getenv(name)) environment.push_back(absl::StrCat(name, "=", value));
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, out_.descriptor(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err_.descriptor(), STDERR_FILENO);
  posix_spawn_file_actions_addchdir_np(&actions, options.directory.c_str());
  errno = posix_spawnp(&pid_, command[0].c_str(), &actions, nullptr, Pointers(command).data(),
                       Pointers(environment).data());
  PCHECK(errno == 0) << command[0];
  posix_spawn_file_actions_destroy(&actions);
}

Process::~Process() {
  if (pid_ == 0) return;
  Signal(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Process::Signal(int signal) const {
  CHECK_GT(pid_, 0);
  kill(pid_, signal);
}

Finished Process::Wait() {
  int status = 0;
  rusage usage{};
  CHECK_GT(pid_, 0);
  PCHECK(wait4(std::exchange(pid_, 0), &status, 0, &usage) > 0);
  return {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          .out = Slurp(out_.ProcessPath()),
          .err = isatty(err_.descriptor()) != 0 ? "" : ErrorSoFar(),
          .seconds = absl::ToDoubleSeconds(absl::Now() - start_),
          .cpu_seconds = absl::ToDoubleSeconds(absl::DurationFromTimeval(usage.ru_utime) +
                                               absl::DurationFromTimeval(usage.ru_stime)),
          .peak_bytes = usage.ru_maxrss * 1024};
}

std::vector<pid_t> Process::Children() const {
  std::vector<pid_t> children;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    pid_t pid = 0;
    if (!absl::SimpleAtoi(entry.path().filename().string(), &pid)) continue;
    const std::string status = ReadFile(entry.path() / "status", SIZE_MAX).value_or("");
    if (status.contains(absl::StrCat("\nPPid:\t", pid_, "\n")) && !status.contains("(zombie)")) children.push_back(pid);
  }
  return children;
}

int64_t PeakMemoryBytes(pid_t pid) {
  return NumberAfter(Slurp(absl::StrCat("/proc/", pid, "/status")), "VmHWM:") * 1024;
}

std::unique_ptr<Process> StartSimyard(const Scratch& in, const Arguments& arguments, const Arguments& environment) {
  Arguments command = {Runfile("simyard")};
  command.append_range(arguments);
  return std::make_unique<Process>(command, Process::Options{.directory = in.path(), .environment = environment});
}

Finished Simyard(const Scratch& in, const Arguments& arguments, const Arguments& environment) {
  return StartSimyard(in, arguments, environment)->Wait();
}

bool Eventually(absl::FunctionRef<bool()> holds, absl::Duration within) {
  for (const absl::Time deadline = absl::Now() + within; !holds(); absl::SleepFor(absl::Milliseconds(20))) {
    if (absl::Now() > deadline) return false;
  }
  return true;
}

std::string HttpGet(int port, const std::string& path) {
  const File connection(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket");
  const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (connect(connection.descriptor(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) != 0) return "";
  CHECK_OK(connection.Write(absl::StrCat("GET ", path, " HTTP/1.0\r\n\r\n")));
  std::string page;
  char block[4096];
  for (ssize_t size = 0; (size = read(connection.descriptor(), block, sizeof(block))) > 0;) page.append(block, size);
  return page.contains("\r\n\r\n") ? page.substr(page.find("\r\n\r\n") + 4) : "";
}

void Lab::StartServer(const Arguments& more) {
  server.reset();
  Arguments arguments = {"server",
                         "--dir",
                         "lab",
                         "--listen",
                         absl::StrCat("127.0.0.1:", port),
                         "--http",
                         absl::StrCat("127.0.0.1:", http_port)};
  arguments.append_range(more);
  // Another process's outgoing connection may have the port for a moment.
  CHECK(Eventually([&] {
    if (server == nullptr || server->ErrorSoFar().contains("error:")) server = StartSimyard(scratch, arguments);
    return server->ErrorSoFar().contains("worker.access\n");
  })) << server->ErrorSoFar();
  port = static_cast<int>(NumberAfter(server->ErrorSoFar(), "on 127.0.0.1:"));
  http_port = static_cast<int>(NumberAfter(server->ErrorSoFar(), "http://127.0.0.1:"));
}

std::unique_ptr<Process> Lab::StartWorker(const Arguments& more, const std::string& access) const {
  Arguments arguments = {"worker", "--access", access};
  arguments.append_range(more);
  return StartSimyard(scratch, arguments);
}

Finished Lab::As(const std::string& access, const Arguments& arguments) const {
  return Simyard(scratch, arguments, {"SIMYARD_ACCESS=" + access});
}

std::string Lab::AddToken(const std::string& name, const std::string& role) const {
  Admin({"token", "add", name, "--role", role}).Succeeded();
  return name + ".access";
}

std::string Lab::Submit(std::string_view spec, const Arguments& more, const std::string& access) const {
  Arguments arguments = {"submit", scratch.Write("spec.yaml", spec)};
  arguments.append_range(more);
  const std::string out = As(access, arguments).Succeeded().out;
  return out.substr(0, out.size() - 1);
}

double Lab::Metric(std::string_view series) const {
  double sum = 0;
  for (const std::string_view line : absl::StrSplit(HttpGet(http_port, "/metrics"), '\n')) {
    if (!line.starts_with(series) || line[series.size()] == '_') continue;
    sum += std::stod(std::string(line.substr(line.rfind(' '))));
  }
  return sum;
}

std::string MeshSweep(int64_t seeds, int64_t cycles, int64_t first_seed) {
  return absl::StrCat(
      "noc: {mesh: {width: 4, height: 4}, traffic: {load: 0.1, warmup_cycles: 0, measure_cycles: ", cycles,
      "}}\nsweep: {matrix: {seed: {from: ", first_seed, ", to: ", first_seed + seeds - 1, ", step: 1}}}\n");
}

}  // namespace simyard::harness
