#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "client/spec/draft.h"

namespace simyard::client {

// One value of one swept key.
struct Setting {
  std::string key;
  std::string place;
  const FieldDescriptor* field = nullptr;
  // As the user would write it, the same way however they did.
  std::string text;
  // Absent for a file, a list or an empty mapping, which `node` holds.
  std::optional<Scalar> scalar;
  YamlNode::Pointer node;
};

using Point = std::span<const Setting* const>;

// The points that the `sweep` of a document spans.
class SweepMatrix {
 public:
  // `sweep` may be null, which gives one point. The keys are looked up in `base`.
  static absl::StatusOr<SweepMatrix> Parse(const YamlNode* sweep, const Draft& base);

  // Before exclusions.
  int64_t most_points() const { return matrix_points_ + std::ssize(included_); }
  // Each swept key once, in the order written.
  std::vector<const Setting*> Keys() const;

  // In order, with the last key varying fastest. Fails at the end if an exclusion matched nothing.
  absl::Status ForEachPoint(absl::FunctionRef<absl::Status(Point)> visit) const;

 private:
  friend class SweepParser;
  using Step = std::vector<Setting>;
  using Axis = std::vector<Step>;

  std::vector<Axis> axes_;
  int64_t matrix_points_ = 1;
  std::vector<Step> excluded_;
  std::vector<Step> included_;
};

}  // namespace simyard::client
