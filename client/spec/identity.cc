#include "client/spec/identity.h"

#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "client/spec/draft.h"

namespace simyard::client {
namespace {

// Adds KEY=VALUE for each value under `node`.
void AddSettings(const YamlNode& node, const std::string& path, std::set<std::string>& settings) {
  if (node.entries.empty()) settings.insert(absl::StrCat(path, "=", node.ToString()));
  for (const YamlNode::Entry& entry : node.entries) {
    if (!path.empty() || (entry.key != "sweep" && entry.key != "check"))
      AddSettings(*entry.value, JoinKey(path, NormalKey(entry.key)), settings);
  }
}

}  // namespace

std::vector<std::string> IdentitiesOf(std::span<const YamlNode::Pointer> documents,
                                      std::span<const std::string> engines) {
  std::vector<std::string> identities;
  std::map<std::string, std::vector<size_t>> namesakes;
  for (size_t i = 0; i < documents.size(); ++i) {
    const YamlNode* const name = documents[i]->Find("name");
    namesakes[identities.emplace_back(name != nullptr ? name->text : engines[i])].push_back(i);
  }
  for (const auto& [name, places] : namesakes) {
    std::map<size_t, std::set<std::string>> settings;
    std::map<std::string, size_t> holders;
    for (const size_t place : places) {
      AddSettings(*documents[place], "", settings[place]);
      for (const std::string& setting : settings[place]) ++holders[setting];
    }
    for (const size_t place : places) {
      for (const std::string& setting : settings[place]) {
        if (holders[setting] < places.size() && !setting.ends_with('='))
          absl::StrAppend(&identities[place], " ", setting);
      }
    }
  }
  return identities;
}

}  // namespace simyard::client
