// All that an engine sees of the world outside its spec.
//
// An engine is two functions, which sim/run.cc dispatches to:
//
//   absl::Status Validate(const FooSpec& spec, InputChecker& inputs);
//   absl::StatusOr<FooMetrics> Run(const FooSpec& spec, Job& job);
//
// Both get a resolved spec, and Run only one that Validate accepted. Validate runs for every point of a sweep before
// anything is queued, so it is quick, and its errors start with the key at fault: "noc.traffic.pattern: ...".
// An error of Run is stored as the point's result, but for kUnavailable, which says that this machine lacks the memory.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace simyard::sim {

class InputChecker {
 public:
  virtual ~InputChecker() = default;

  // Lets `read` look at the file that an `input_file` key holds, and puts the file's name before its error. A sweep
  // does this once for each `variant`, which must spell out the parameters that the verdict depends on.
  virtual absl::Status Check(const std::string& file, std::string_view variant,
                             absl::FunctionRef<absl::Status(std::istream&)> read) = 0;
};

class Job {
 public:
  virtual ~Job() = default;

  virtual uint64_t seed() const = 0;

  // Opens the file that an `input_file` key holds.
  virtual absl::StatusOr<std::unique_ptr<std::istream>> Open(const std::string& file) = 0;

  // The stream for an artifact, valid while the job lasts. Artifacts are kept even if the run fails.
  virtual std::ostream& Artifact(std::string_view name) = 0;

  // To be called every few milliseconds with the share of the run that is done, or 0 if that is unknown. An error
  // means that the job is cancelled: the engine returns it.
  virtual absl::Status Poll(double done) = 0;
};

}  // namespace simyard::sim
