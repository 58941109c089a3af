#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

namespace simyard::client {

// A document as it was written, before --set.
struct WrittenDocument {
  std::string name;                // Its engine's, if it has none.
  std::set<std::string> settings;  // KEY=VALUE, spelt one way however the user did.
};

// What Plan::Document calls each document's identity.
std::vector<std::string> IdentitiesOf(std::span<const WrittenDocument> documents);

}  // namespace simyard::client
