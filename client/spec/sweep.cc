#include "client/spec/sweep.h"

#include <algorithm>
#include <ranges>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/text.h"
#include "client/spec/range.h"
#include "rpc/protocol.h"

namespace simyard::client {
namespace {

using Kind = YamlNode::Kind;

constexpr size_t kMostExclusions = 1000;
constexpr size_t kMostKeys = 256;

bool Matches(const std::vector<Setting>& wanted, Point point) {
  return std::ranges::all_of(wanted, [&](const Setting& want) {
    return std::ranges::any_of(point,
                               [&](const Setting* have) { return have->text == want.text && have->key == want.key; });
  });
}

// The same for two points that set the same values, in whatever order.
std::string Signature(Point point) {
  std::vector<std::string> parts;
  for (const Setting* setting : point) parts.push_back(absl::StrCat(setting->key, "=", setting->text));
  std::ranges::sort(parts);
  return absl::StrJoin(parts, ", ");
}

std::vector<const Setting*> Pointers(const std::vector<Setting>& step) {
  std::vector<const Setting*> pointers;
  pointers.reserve(step.size());
  for (const Setting& setting : step) pointers.push_back(&setting);
  return pointers;
}

}  // namespace

class SweepParser {
 public:
  using Step = SweepMatrix::Step;
  using Axis = SweepMatrix::Axis;

  explicit SweepParser(const Draft& base) : base_(base) {}

  absl::StatusOr<SweepMatrix> Parse(const YamlNode& sweep) {
    const std::string keys[] = {"matrix", "exclude", "include"};
    if (sweep.entries.empty())
      return BadInput(sweep.place, ": sweep: expected a mapping with matrix, exclude or include");
    for (const YamlNode::Entry& entry : sweep.entries) {
      if (!std::ranges::contains(keys, entry.key)) {
        return BadInput(entry.place, ": sweep: unknown key ", Quoted(entry.key), ": ", ExpectedOneOf(keys, entry.key),
                        entry.key.contains('.') ? "; put swept keys under matrix" : "");
      }
    }
    if (const YamlNode* matrix = sweep.Find("matrix")) {
      RETURN_IF_ERROR(ParseMatrix(*matrix));
    } else {
      result_.matrix_points_ = 0;
    }
    ASSIGN_OR_RETURN(result_.excluded_, ParsePoints(sweep, "exclude"));
    ASSIGN_OR_RETURN(result_.included_, ParsePoints(sweep, "include"));
    if (result_.excluded_.size() > kMostExclusions)
      return BadInput(sweep.place, ": sweep.exclude: the limit is ", kMostExclusions, " entries");
    return std::move(result_);
  }

 private:
  absl::Status ParseMatrix(const YamlNode& matrix) {
    if (matrix.entries.empty())
      return BadInput(matrix.place, ": sweep.matrix: expected a mapping of keys to lists or ranges");
    for (const YamlNode::Entry& entry : matrix.entries) {
      if (entry.key != "together") {
        RETURN_IF_ERROR(AddAxis({entry}));
        continue;
      }
      for (const YamlNode::Pointer& group :
           entry.value->kind == Kind::kList ? entry.value->items : std::vector{entry.value}) {
        if (group->entries.empty())
          return BadInput(entry.place, ": together: expected a mapping of keys to lists or ranges of equal length");
        RETURN_IF_ERROR(AddAxis(group->entries));
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddAxis(const std::vector<YamlNode::Entry>& keys) {
    Axis axis;
    for (const YamlNode::Entry& entry : keys) {
      const std::string key = NormalKey(entry.key);
      const std::string where = absl::StrCat(entry.place, ": ", key);
      ASSIGN_OR_RETURN(const std::vector<YamlNode::Pointer> values, At(where, ValuesOf(key, entry)));
      if (!axis.empty() && values.size() != axis.size()) {
        return BadInput(where, ": keys that move together need equally many values: expected ", axis.size(), ", not ",
                        values.size());
      }
      if (result_.matrix_points_ * std::ssize(values) > rpc::kMostPoints) {
        return BadInput(where, ": with this key the sweep has ", result_.matrix_points_ * std::ssize(values),
                        " points, and the limit is ", rpc::kMostPoints, "; split it");
      }
      axis.resize(values.size());
      for (size_t i = 0; i < values.size(); ++i)
        RETURN_IF_ERROR(AddSettings(key, values[i]->place, values[i], axis[i]));
    }
    absl::flat_hash_set<std::string> seen;
    absl::flat_hash_set<std::string> axis_keys;
    for (const Step& step : axis) {
      if (!seen.insert(Signature(Pointers(step))).second) {
        return BadInput(step[0].place, ": ", step[0].key, ": the value ", Quoted(step[0].text),
                        " is repeated; keep one of them");
      }
      for (const Setting& setting : step) {
        if (axis_keys.insert(setting.key).second) RETURN_IF_ERROR(ClaimKey(setting));
      }
    }
    result_.matrix_points_ *= std::ssize(axis);
    result_.axes_.push_back(std::move(axis));
    return absl::OkStatus();
  }

  absl::Status ClaimKey(const Setting& setting) {
    for (const auto& [key, axis] : matrix_keys_) {
      if (axis != result_.axes_.size() && (IsWithin(key, setting.key) || IsWithin(setting.key, key))) {
        return BadInput(setting.place, ": ", setting.key, ": this is already swept as ", key, "; keep one of them");
      }
    }
    matrix_keys_.emplace_back(setting.key, result_.axes_.size());
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<YamlNode::Pointer>> ValuesOf(const std::string& key, const YamlNode::Entry& entry) {
    ASSIGN_OR_RETURN(const Slot slot, Find(key));
    if (!entry.value->items.empty()) return entry.value->items;
    if (entry.value->kind != Kind::kMapping || slot.field->message_type() != nullptr) {
      return BadInput("expected a list of values such as [1, 2], or a range such as {from: 1, to: 8, step: 1}");
    }
    ASSIGN_OR_RETURN(std::vector<std::string> texts, ExpandRange(*entry.value, ParameterOf(*slot.field).unit()));
    if ((range_values_ += std::ssize(texts)) > kMostYamlValues)
      return BadInput("the limit is ", kMostYamlValues, " values in a sweep's ranges; split it");
    std::vector<YamlNode::Pointer> values;
    values.reserve(texts.size());
    for (std::string& text : texts)
      values.push_back(
          std::make_shared<YamlNode>(YamlNode{.kind = Kind::kScalar, .place = entry.place, .text = std::move(text)}));
    return values;
  }

  absl::StatusOr<std::vector<Step>> ParsePoints(const YamlNode& sweep, std::string_view name) {
    std::vector<Step> points;
    const YamlNode* const list = sweep.Find(name);
    if (list == nullptr) return points;
    absl::Status misshapen =
        BadInput(list->place, ": sweep.", name, ": expected a list of mappings, such as [{seed: 3}]");
    if (list->kind != Kind::kList) return misshapen;
    for (const YamlNode::Pointer& item : list->items) {
      if (item->entries.empty()) return misshapen;
      Step& point = points.emplace_back();
      for (const YamlNode::Entry& entry : item->entries)
        RETURN_IF_ERROR(AddSettings(NormalKey(entry.key), entry.place, entry.value, point));
    }
    return points;
  }

  // The slot's message is not to be used.
  absl::StatusOr<Slot> Find(const std::string& key) {
    if (const auto known = slots_.find(key); known != slots_.end()) return known->second;
    if (slots_.size() == kMostKeys) return BadInput("the limit is ", kMostKeys, " swept keys");
    ASSIGN_OR_RETURN(const Slot slot, Locate(Draft(base_).spec(), key));
    return slots_[key] = slot;
  }

  // A mapping stands for its keys, so that each gets a column of its own.
  absl::Status AddSettings(const std::string& key, const std::string& place, const YamlNode::Pointer& value,
                           Step& step) {
    const auto where = [&] { return absl::StrCat(place, ": ", key); };
    const absl::StatusOr<Slot> slot = Find(key);
    if (!slot.ok()) return At(where(), slot.status());
    const bool is_list = slot->field->is_repeated() && slot->index < 0;
    if (!is_list && slot->field->message_type() != nullptr && !value->entries.empty()) {
      for (const YamlNode::Entry& entry : value->entries)
        RETURN_IF_ERROR(AddSettings(JoinKey(key, NormalKey(entry.key)), entry.place, entry.value, step));
      return absl::OkStatus();
    }
    if (std::ranges::contains(step, key, &Setting::key))
      return BadInput(where(), ": the key is repeated; keep one of them");
    Setting& setting = step.emplace_back(Setting{.key = key, .place = place, .field = slot->field});
    if (is_list || value->kind != Kind::kScalar || ParameterOf(*slot->field).input_file()) {
      setting.text = value->ToString();
      setting.node = value;
      return Draft(base_).Write(key, place, *value, /*replace=*/true);
    }
    absl::StatusOr<Scalar> scalar = ParseScalar(*slot->field, value->text);
    if (!scalar.ok()) return At(where(), scalar.status());
    setting.text = FormatScalar(*slot->field, *scalar);
    setting.scalar = *std::move(scalar);
    return absl::OkStatus();
  }

  const Draft& base_;
  SweepMatrix result_;
  int64_t range_values_ = 0;
  absl::flat_hash_map<std::string, Slot> slots_;
  std::vector<std::pair<std::string, size_t>> matrix_keys_;
};

absl::StatusOr<SweepMatrix> SweepMatrix::Parse(const YamlNode* sweep, const Draft& base) {
  return sweep == nullptr ? SweepMatrix() : SweepParser(base).Parse(*sweep);
}

std::vector<const Setting*> SweepMatrix::Keys() const {
  std::vector<const Setting*> keys;
  absl::flat_hash_set<std::string_view> seen;
  const auto add = [&](const std::vector<Step>& steps) {
    for (const Setting& setting : steps | std::views::join) {
      if (seen.insert(setting.key).second) keys.push_back(&setting);
    }
  };
  std::ranges::for_each(axes_, add);
  add(included_);
  return keys;
}

absl::Status SweepMatrix::ForEachPoint(absl::FunctionRef<absl::Status(Point)> visit) const {
  const auto repeated = [](const Step& point) {
    return BadInput(point[0].place, ": sweep.include: the sweep already has the point ", Signature(Pointers(point)));
  };
  absl::flat_hash_map<std::string, const Step*> included;
  for (const Step& point : included_) {
    if (!included.try_emplace(Signature(Pointers(point)), &point).second) return repeated(point);
  }

  std::vector<bool> matched(excluded_.size());
  std::vector<const Setting*> point;
  for (int64_t index = 0; index < matrix_points_; ++index) {
    point.clear();
    for (int64_t stride = matrix_points_; const Axis& axis : axes_) {
      stride /= std::ssize(axis);
      for (const Setting& setting : axis[index / stride % std::ssize(axis)]) point.push_back(&setting);
    }
    bool excluded = false;
    for (size_t i = 0; i < excluded_.size(); ++i) {
      if (Matches(excluded_[i], point)) excluded = matched[i] = true;
    }
    if (excluded) continue;
    if (const auto again = included.empty() ? included.end() : included.find(Signature(point)); again != included.end())
      return repeated(*again->second);
    RETURN_IF_ERROR(visit(point));
  }
  if (const size_t unmatched = std::ranges::find(matched, false) - matched.begin(); unmatched < matched.size()) {
    return BadInput(excluded_[unmatched][0].place, ": sweep.exclude: ", Signature(Pointers(excluded_[unmatched])),
                    " matches no point: expected keys and values of the matrix");
  }
  for (const Step& extra : included_) RETURN_IF_ERROR(visit(Pointers(extra)));
  return absl::OkStatus();
}

}  // namespace simyard::client
