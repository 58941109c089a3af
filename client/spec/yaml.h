// YAML as a plain tree. yaml-cpp's own tree keeps repeated keys, lets an unclosed quote swallow what follows, shares
// edits between aliases and can loop for ever, so this is built from its events, within budgets.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace simyard::client {

inline constexpr size_t kMostSpecBytes = 4 << 20;
inline constexpr int kDeepestNesting = 32;
// Counted as if each alias were written out.
inline constexpr int64_t kMostYamlValues = 2'000'000;

struct YamlNode {
  enum class Kind { kNull, kScalar, kList, kMapping };
  using Pointer = std::shared_ptr<const YamlNode>;
  struct Entry {
    std::string key;  // In lower case.
    std::string place;
    Pointer value;
  };

  Kind kind = Kind::kNull;
  std::string place;  // "FILE:LINE"
  std::string text;
  std::vector<Pointer> items;
  std::vector<Entry> entries;  // With `<<` merged in.

  const YamlNode* Find(std::string_view key) const;
  // On one line.
  std::string ToString() const;
};

// The documents that are not empty. `source` names the text in errors.
absl::StatusOr<std::vector<YamlNode::Pointer>> ParseYaml(std::string_view text, const std::string& source);

}  // namespace simyard::client
