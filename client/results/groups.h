#pragma once

#include <deque>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "client/results/sheet.h"

namespace simyard::client {

// A `Summary` for each set of rows that differ only in one key, in the order of their first rows.
template <typename Summary>
class Groups {
 public:
  explicit Groups(const std::string& key) : keys_{key} {}

  Summary& Of(const Row& row) {
    const auto [place, added] = places_.try_emplace(IdentityWithout(row, keys_), groups_.size());
    if (added) {
      Row& merged = groups_.emplace_back().row;
      merged.set_state(row.state());
      if (keys_[0] != "name") {
        merged.mutable_label()->set_name(row.label().name());
        merged.mutable_label()->set_document(row.label().document());
      }
      for (const NamedValue& param : row.label().params()) {
        if (param.name() != keys_[0]) *merged.mutable_label()->add_params() = param;
      }
    }
    return groups_[place->second].summary;
  }

  // `fill` is given each summary, and a row with the group's label, its first row's state and no point number.
  Sheet ToSheet(absl::FunctionRef<void(const Summary&, Row&)> fill) && {
    Sheet sheet;
    for (; !groups_.empty(); groups_.pop_front()) {
      fill(groups_.front().summary, groups_.front().row);
      sheet.Add(groups_.front().row);
    }
    return sheet;
  }

 private:
  struct Group {
    Row row;
    Summary summary;
  };

  Names keys_;
  absl::flat_hash_map<std::string, size_t> places_;
  std::deque<Group> groups_;
};

}  // namespace simyard::client
