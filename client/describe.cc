#include "client/describe.h"

#include <vector>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "client/spec/draft.h"
#include "proto/fields.h"
#include "sim/run.h"

namespace simyard::client {
namespace {

struct Key {
  std::string path;
  const FieldDescriptor* field;

  const Parameter& parameter() const { return ParameterOf(*field); }
};

void CollectKeys(const Key& key, std::vector<Key>& keys) {
  keys.push_back(key);
  const Descriptor* const type = key.field->message_type();
  for (int i = 0; type != nullptr && i < type->field_count(); ++i) {
    CollectKeys(
        {absl::StrCat(key.path, key.field->is_repeated() ? "[]." : ".", type->field(i)->name()), type->field(i)}, keys);
  }
}

std::vector<Key> KeysUnder(const Key& top) {
  std::vector<Key> keys;
  CollectKeys(top, keys);
  return keys;
}

std::vector<const FieldDescriptor*> FieldsOf(const Descriptor& type) {
  std::vector<const FieldDescriptor*> fields(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) fields[i] = type.field(i);
  return fields;
}

std::vector<const FieldDescriptor*> MetricsOf(std::string_view engine) {
  const FieldDescriptor* const metrics = sim::MetricsSchema().FindFieldByName(engine);
  return metrics == nullptr ? std::vector<const FieldDescriptor*>() : FieldsOf(*metrics->message_type());
}

std::string Takes(const Key& key) {
  if (key.field->is_repeated()) return "a list";
  return key.field->message_type() != nullptr ? "a mapping"
         : key.field->enum_type() != nullptr  ? "a choice"
                                              : DescribeValues(*key.field);
}

std::string Default(const Key& key) {
  if (key.parameter().required()) return "required";
  return key.parameter().chosen_by_default() ? "chosen" : key.parameter().default_();
}

std::string Meaning(const Key& key) {
  std::string text = key.parameter().doc();
  if (const auto* oneof = key.field->real_containing_oneof())
    absl::StrAppend(&text, " Give only one ", oneof->name(), ".");
  for (const std::string& condition : key.parameter().only_when()) {
    absl::StrAppend(&text, " Only when ",
                    absl::StrReplaceAll(condition, {{"!=", " is not "}, {"=", " is "}, {"|", " or "}}), ".");
  }
  if (key.parameter().has_source())
    absl::StrAppend(&text, " Source: ", key.parameter().source(), key.parameter().source().ends_with('.') ? "" : ".");
  return text;
}

void ForEachChoice(const Key& key, absl::FunctionRef<void(const std::string& name, const Choice&)> visit) {
  const auto* const type = key.field->enum_type();
  for (int i = 0; type != nullptr && i < type->value_count(); ++i)
    visit(ChoiceName(*type->value(i)), type->value(i)->options().GetExtension(choice));
}

// Lines of at most 100 letters, each indented.
std::string Wrapped(std::string_view text, size_t indent) {
  std::string lines;
  std::string line;
  for (const std::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    if (!line.empty() && indent + line.size() + word.size() >= 100)
      absl::StrAppend(&lines, std::string(indent, ' '), std::exchange(line, ""), "\n");
    absl::StrAppend(&line, line.empty() ? "" : " ", word);
  }
  return absl::StrCat(lines, std::string(indent, ' '), line, "\n");
}

std::string MetricText(const FieldDescriptor& field) {
  return absl::StrCat(field.name(), "\n", Wrapped(field.options().GetExtension(metric).doc(), 4));
}

std::string TextFor(const Key& top) {
  std::string text;
  for (const Key& key : KeysUnder(top)) {
    absl::StrAppend(&text, key.path, ": ", Takes(key),
                    key.parameter().has_default_() ? ", by default "
                    : Default(key).empty()         ? ""
                                                   : ", ",
                    Default(key), key.parameter().chosen_by_default() ? " by default" : "", "\n",
                    Wrapped(Meaning(key), 4));
    ForEachChoice(key, [&](const std::string& name, const Choice& about) {
      text += Wrapped(absl::StrCat(name, ": ", about.doc()), 6);
      if (key.field != top.field) return;
      for (const Choice::Setting& setting : about.sets())
        text += Wrapped(absl::StrCat(setting.key(), " = ", setting.value(), " (", setting.source(), ")"), 10);
    });
  }
  if (const auto metrics = MetricsOf(top.path); !metrics.empty()) {
    absl::StrAppend(&text, "\nMetrics of ", top.path, "\n\n");
    for (const FieldDescriptor* field : metrics) text += MetricText(*field);
  }
  return text;
}

std::string MarkdownRow(std::string_view code, const std::vector<std::string>& cells) {
  std::string row = absl::StrCat("| `", code, "` |");
  for (const std::string& cell : cells) absl::StrAppend(&row, " ", absl::StrReplaceAll(cell, {{"|", "\\|"}}), " |");
  return row + "\n";
}

}  // namespace

absl::StatusOr<std::string> Describe(std::string_view path) {
  const Descriptor* type = sim::NewSpec()->GetDescriptor();
  const std::string wanted = NormalKey(path);
  std::string text;
  for (const FieldDescriptor* top : FieldsOf(*type)) {
    if (wanted.empty()) absl::StrAppend(&text, text.empty() ? "" : "\n", TextFor({std::string(top->name()), top}));
    for (const FieldDescriptor* field : MetricsOf(top->name())) {
      if (field->name() == wanted) absl::StrAppend(&text, "Metric of ", top->name(), ": ", MetricText(*field));
    }
  }
  if (!text.empty()) return text;

  Key key{};
  for (const std::string_view name : absl::StrSplit(wanted, '.', absl::SkipEmpty())) {
    if (name.find_first_not_of("0123456789") == std::string_view::npos) continue;
    if (type == nullptr) return BadInput(key.path, " has no keys under it");
    ASSIGN_OR_RETURN(key.field, FindField(*type, name));
    key.path = JoinKey(key.path, name);
    type = key.field->message_type();
  }
  if (key.field == nullptr) return BadInput("expected a key such as noc.traffic");
  return TextFor(key);
}

std::string DescribeAsMarkdown() {
  std::string page =
      "# Keys and metrics\n\nMade from the schema by `simyard describe --markdown > docs/reference.md`.\n";
  for (const FieldDescriptor* top : FieldsOf(*sim::NewSpec()->GetDescriptor())) {
    absl::StrAppend(&page, "\n## ", top->name(), "\n\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n");
    std::string presets;
    for (const Key& key : KeysUnder({std::string(top->name()), top})) {
      std::string meaning = Meaning(key);
      ForEachChoice(key, [&](const std::string& name, const Choice& about) {
        absl::StrAppend(&meaning, "<br>`", name, "`", about.doc().empty() ? "" : ": ", about.doc());
        if (!about.sets().empty())
          absl::StrAppend(&presets, "\n### ", key.path, ": ", name, "\n\n| Key | Value | Source |\n|---|---|---|\n");
        for (const Choice::Setting& setting : about.sets())
          presets += MarkdownRow(setting.key(), {setting.value(), setting.source()});
      });
      page += MarkdownRow(key.path, {Takes(key), Default(key), meaning});
    }
    page += presets;
    if (MetricsOf(top->name()).empty()) continue;
    absl::StrAppend(&page, "\n### Metrics of ", top->name(), "\n\n| Metric | Meaning |\n|---|---|\n");
    for (const FieldDescriptor* field : MetricsOf(top->name()))
      page += MarkdownRow(field->name(), {field->options().GetExtension(metric).doc()});
  }
  return page;
}

}  // namespace simyard::client
