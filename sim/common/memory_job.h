// Runs an engine with no service around it, for tests and benchmarks.
#pragma once

#include <map>
#include <sstream>
#include <string>
#include <string_view>

#include "absl/log/check.h"
#include "base/status.h"
#include "google/protobuf/text_format.h"
#include "proto/resolve.h"
#include "sim/common/job.h"

namespace simyard::sim {

// A spec in protobuf text format, with quantities in their stored units, completed with its presets and defaults.
template <typename Spec>
Spec Resolved(std::string_view text) {
  Spec spec;
  CHECK(google::protobuf::TextFormat::ParseFromString(text, &spec)) << text;
  CHECK_OK(Resolve(spec));
  return spec;
}

// Keeps inputs and artifacts in memory, by name.
class MemoryJob : public Job, public InputChecker {
 public:
  explicit MemoryJob(std::map<std::string, std::string> files = {}, uint64_t seed = 1)
      : files_(std::move(files)), seed_(seed) {}

  std::string Written(const std::string& artifact) const { return artifacts_.at(artifact).str(); }
  void Cancel() { cancelled_ = true; }

  uint64_t seed() const override { return seed_; }
  absl::StatusOr<std::unique_ptr<std::istream>> Open(const std::string& file) override {
    return std::make_unique<std::istringstream>(files_.at(file));
  }
  std::ostream& Artifact(std::string_view name) override { return artifacts_[std::string(name)]; }
  absl::Status Poll(double /*done*/) override {
    return cancelled_ ? absl::CancelledError("cancelled") : absl::OkStatus();
  }
  absl::Status Check(const std::string& file, std::string_view /*variant*/,
                     absl::FunctionRef<absl::Status(std::istream&)> read) override {
    return At(file, read(**Open(file)));
  }

 private:
  std::map<std::string, std::string> files_;
  std::map<std::string, std::ostringstream> artifacts_;
  uint64_t seed_;
  bool cancelled_ = false;
};

}  // namespace simyard::sim
