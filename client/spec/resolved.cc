#include "client/spec/resolved.h"

#include "base/status.h"
#include "google/protobuf/text_format.h"
#include "sim/run.h"

namespace simyard::client {
namespace {

void AddKeys(Message& message, const std::string& path, std::vector<NamedValue>& keys) {
  const auto& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const auto add = [&](int index, std::string key) {
      const Slot slot{&message, field, index};
      if (field->message_type() != nullptr) return AddKeys(slot.Child(), key, keys);
      SetShown(keys.emplace_back(), *field, *GetScalar(slot));
      keys.back().set_name(std::move(key));
    };
    if (!field->is_repeated()) add(-1, JoinKey(path, field->name()));
    for (int i = 0; field->is_repeated() && i < reflection.FieldSize(message, field); ++i)
      add(i, absl::StrCat(JoinKey(path, field->name()), ".", i));
  }
  const auto& unknown = reflection.GetUnknownFields(message);
  if (unknown.empty()) return;
  keys.emplace_back().set_name(JoinKey(path, "keys_of_another_build"));
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::ignore = printer.PrintUnknownFieldsToString(unknown, keys.back().mutable_text());
}

}  // namespace

void SetShown(NamedValue& shown, const FieldDescriptor& field, const Scalar& value) {
  if (ParameterOf(field).unit() != NO_UNIT || std::holds_alternative<std::string>(value))
    return shown.set_text(FormatScalar(field, value));
  if (const auto* flag = std::get_if<bool>(&value)) shown.set_flag(*flag);
  if (const auto* integer = std::get_if<int64_t>(&value)) shown.set_integer(*integer);
  if (const auto* large = std::get_if<uint64_t>(&value)) shown.set_large_integer(*large);
  if (const auto* real = std::get_if<double>(&value)) shown.set_real(*real);
}

absl::StatusOr<std::vector<NamedValue>> ResolvedKeys(const std::string& spec) {
  const auto message = sim::NewSpec();
  if (!message->ParseFromString(spec)) return absl::DataLossError("this build cannot read the point's spec");
  std::vector<NamedValue> keys;
  AddKeys(*message, "", keys);
  return keys;
}

}  // namespace simyard::client
