#include "client/spec/identity.h"

#include <map>

namespace simyard::client {

std::vector<std::string> IdentitiesOf(std::span<const WrittenDocument> documents) {
  struct Namesakes {
    int count = 0;
    std::map<std::string_view, int> holders;
  };
  std::map<std::string_view, Namesakes> by_name;
  for (const WrittenDocument& document : documents) {
    ++by_name[document.name].count;
    for (const std::string& setting : document.settings) ++by_name[document.name].holders[setting];
  }
  std::vector<std::string> identities;
  for (const WrittenDocument& document : documents) {
    Namesakes& namesakes = by_name[document.name];
    std::string& identity = identities.emplace_back(document.name);
    for (const std::string& setting : document.settings) {
      if (namesakes.holders[setting] < namesakes.count) identity += " " + setting;
    }
  }
  return identities;
}

}  // namespace simyard::client
