// Drives the real binary from outside, for end-to-end tests and benchmarks. What goes wrong here is fatal.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/time/time.h"
#include "base/file.h"
#include "nlohmann/json_fwd.hpp"

namespace simyard::harness {

using Arguments = std::vector<std::string>;

// A file of the repository, or one that the build made, which the target lists under `data`.
Path Runfile(const Path& path);
std::string Slurp(const Path& path);

// A new directory, removed with all that is in it at the end.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }
  Path Write(const Path& name, std::string_view text) const;

 private:
  Path path_;
};

struct Finished {
  int status = 0;  // 128 plus the signal, if one ended it.
  std::string out;
  std::string err;
  double seconds = 0;
  double cpu_seconds = 0;  // With its children's.
  int64_t peak_bytes = 0;  // Of the largest of them.

  // Standard output as JSON lines.
  std::vector<nlohmann::json> Rows() const;
  // Dies unless the status is 0.
  const Finished& Succeeded() const;
};

// Killed when it goes out of scope.
class Process {
 public:
  struct Options {
    Path directory = ".";
    Arguments environment;  // NAME=VALUE, besides PATH and TMPDIR.
    std::optional<Path> error_file;
  };

  Process(const Arguments& command, const Options& options);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  void Signal(int signal) const;
  Finished Wait();

  std::string ErrorSoFar() const { return Slurp(err_.ProcessPath()); }
  std::vector<pid_t> Children() const;

 private:
  pid_t pid_ = 0;
  File out_;
  File err_;
  absl::Time start_;
};

int64_t PeakMemoryBytes(pid_t pid);

std::unique_ptr<Process> StartSimyard(const Scratch& in, const Arguments& arguments, const Arguments& environment = {});
Finished Simyard(const Scratch& in, const Arguments& arguments, const Arguments& environment = {});

bool Eventually(absl::FunctionRef<bool()> holds, absl::Duration within = absl::Seconds(60));
// The body of a page on a loopback port, or nothing if no one listens there.
std::string HttpGet(int port, const std::string& path);

// A server on loopback, with its store in `scratch`/lab.
class Lab {
 public:
  Lab() { StartServer(); }

  // On the same ports as before, if it has run before.
  void StartServer(const Arguments& more = {});
  std::unique_ptr<Process> StartWorker(const Arguments& more = {"--slots", "1"},
                                       const std::string& access = "lab/worker.access") const;

  Finished As(const std::string& access, const Arguments& arguments) const;
  Finished Admin(const Arguments& arguments) const { return As("lab/admin.access", arguments); }
  // Returns the access file.
  std::string AddToken(const std::string& name, const std::string& role = "user") const;
  // Returns the sweep's id.
  std::string Submit(std::string_view spec, const Arguments& more = {},
                     const std::string& access = "lab/admin.access") const;

  // The sum of the series whose name and labels start with `series`.
  double Metric(std::string_view series) const;

  Scratch scratch;
  std::unique_ptr<Process> server;
  int port = 0;
  int http_port = 0;
};

// A sweep over `seeds` of a 4x4 mesh, each `cycles` long. A million cycles take about a tenth of a second.
std::string MeshSweep(int64_t seeds, int64_t cycles, int64_t first_seed = 1);

}  // namespace simyard::harness
