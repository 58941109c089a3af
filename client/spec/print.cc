#include "client/spec/print.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/escape.h"
#include "proto/fields.h"
#include "sim/run.h"

namespace simyard::client {
namespace {

std::string ValueText(const Slot& slot) {
  const std::string text = FormatScalar(*slot.field, *GetScalar(slot));
  return slot.field->cpp_type() == FieldDescriptor::CPPTYPE_STRING ? JsonText(text) : text;
}

// Each line starts with a line feed.
std::string MappingText(Message& message, const std::string& indent) {
  const auto& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  std::ranges::sort(fields, {}, &FieldDescriptor::index);
  std::string text;
  for (const FieldDescriptor* field : fields) {
    const auto value = [&](int index, const char* deeper) {
      const Slot slot{&message, field, index};
      return field->message_type() != nullptr ? MappingText(slot.Child(), indent + deeper) : " " + ValueText(slot);
    };
    absl::StrAppend(&text, "\n", indent, field->name(), ":", field->is_repeated() ? "" : value(-1, "  "));
    for (int i = 0; field->is_repeated() && i < reflection.FieldSize(message, field); ++i)
      absl::StrAppend(&text, "\n", indent, "  - ", absl::StripLeadingAsciiWhitespace(value(i, "    ")));
  }
  return text.empty() ? " {}" : text;
}

}  // namespace

std::string SpecAsYaml(const Task& task) {
  const auto spec = sim::NewSpec();
  if (!spec->ParseFromString(task.spec())) return "# This build cannot read the spec.\n";
  const bool own_build = std::ranges::contains(sim::Fingerprints(), task.fingerprint());
  return absl::StrCat(own_build ? "" : "# Another build wrote this. Keys that it added are missing here.\n",
                      MappingText(*spec, "").substr(1), "\n");
}

}  // namespace simyard::client
