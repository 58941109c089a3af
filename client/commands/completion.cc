// Completion for shells. It walks the parser's own tree and the schema, so it knows what the binary knows.
#include <algorithm>

#include "absl/strings/str_split.h"
#include "client/commands/command.h"
#include "proto/fields.h"
#include "sim/run.h"

namespace simyard::client {
namespace {

// The keys one level below what is typed. Those of mappings end in a dot.
std::vector<std::string> SpecKeys(std::string_view typed) {
  const std::string_view parent = typed.substr(0, typed.rfind('.') + 1);
  const Descriptor* type = sim::NewSpec()->GetDescriptor();
  for (const std::string_view name : absl::StrSplit(parent, '.', absl::SkipEmpty())) {
    if (absl::ascii_isdigit(name[0])) continue;
    const FieldDescriptor* const field = type->FindFieldByName(name);
    if (field == nullptr || (type = field->message_type()) == nullptr) return {};
  }
  std::vector<std::string> keys;
  keys.reserve(type->field_count());
  for (int i = 0; i < type->field_count(); ++i) {
    const FieldDescriptor& field = *type->field(i);
    keys.push_back(absl::StrCat(parent, field.name(), field.message_type() && !field.is_repeated() ? "." : ""));
  }
  return keys;
}

// An option with choices has a help such as "table, csv or json [table]".
std::vector<std::string> ChoicesOf(const CLI::Option& option) {
  const std::string& help = option.get_description();
  std::vector<std::string> words =
      absl::StrSplit(help.substr(0, help.find_first_of("[;:")), absl::ByAnyChar(", "), absl::SkipEmpty());
  if (words.size() < 3 || words.end()[-2] != "or" || !absl::ascii_islower(help[0])) return {};
  std::erase(words, "or");
  return words;
}

std::vector<std::string> Candidates(const CLI::App& root, std::span<const std::string> before, std::string_view typed) {
  const CLI::App* command = &root;
  const CLI::Option* awaits_value = nullptr;
  for (const std::string& word : before) {
    if (std::exchange(awaits_value, nullptr) != nullptr) continue;
    if (word.starts_with('-')) {
      const CLI::Option* const option = command->get_option_no_throw(word);
      if (option != nullptr && option->get_items_expected_max() > 0) awaits_value = option;
    } else if (const auto named = command->get_subcommands([&](const CLI::App* app) { return app->check_name(word); });
               !named.empty()) {
      command = named[0];
    }
  }
  if (awaits_value != nullptr) return awaits_value->check_lname("set") ? SpecKeys(typed) : ChoicesOf(*awaits_value);

  std::vector<std::string> candidates;
  if (typed.starts_with('-')) {
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames()) candidates.push_back("--" + name);
    }
    return candidates;
  }
  for (const CLI::App* below : command->get_subcommands({})) candidates.push_back(below->get_name());
  return command->check_name("describe") ? SpecKeys(typed) : candidates;
}

}  // namespace

std::vector<std::string> Completions(const CLI::App& root, std::span<const std::string> words) {
  if (words.empty()) return {};
  std::vector<std::string> candidates = Candidates(root, words.first(words.size() - 1), words.back());
  std::erase_if(candidates, [&](const std::string& candidate) { return !candidate.starts_with(words.back()); });
  return candidates;
}

}  // namespace simyard::client
