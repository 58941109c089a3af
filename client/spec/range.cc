#include "client/spec/range.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "proto/quantity.h"
#include "rpc/protocol.h"

namespace simyard::client {
namespace {

absl::StatusOr<Decimal> Bound(const YamlNode& range, std::string_view key, Unit unit) {
  const YamlNode* const value = range.Find(key);
  if (value == nullptr) return BadInput("a range needs from, to, and either step or times; ", key, " is missing");
  return At(key, ParseQuantity(value->ToString(), unit));
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ExpandRange(const YamlNode& range, Unit unit) {
  const std::string keys[] = {"from", "to", "step", "times"};
  for (const YamlNode::Entry& entry : range.entries) {
    if (!std::ranges::contains(keys, entry.key))
      return BadInput("unknown key ", Quoted(entry.key), " in a range: ", ExpectedOneOf(keys, entry.key));
  }
  const bool geometric = range.Find("times") != nullptr;
  if (geometric && range.Find("step") != nullptr) return BadInput("a range takes either step or times, not both");
  ASSIGN_OR_RETURN(const Decimal from, Bound(range, "from", unit));
  ASSIGN_OR_RETURN(const Decimal to, Bound(range, "to", unit));
  ASSIGN_OR_RETURN(const Decimal change, geometric ? Bound(range, "times", NO_UNIT) : Bound(range, "step", unit));
  if (geometric && (from <= Decimal() || to <= Decimal() || change <= Decimal()))
    return BadInput("a range with times needs from, to and times above 0");
  const Decimal no_change(geometric ? 1 : 0);
  const bool rising = change > no_change;
  if (change == no_change || (rising ? to < from : to > from)) {
    return BadInput("this range never gets from ", from.ToString(), " to ", to.ToString(), "; change its ",
                    geometric ? "times" : "step");
  }
  if (!geometric) {
    // Exact where it can be, since large ends may be near each other.
    const std::optional<Decimal> span = to.Plus(*from.Times(Decimal(-1)));
    if ((span ? span->ToDouble() : to.ToDouble() - from.ToDouble()) / change.ToDouble() > rpc::kMostPoints) {
      return BadInput("this range has more values than a sweep's limit of ", rpc::kMostPoints,
                      " points; take larger steps");
    }
  }

  std::vector<std::string> values;
  for (Decimal value = from; rising ? value <= to : value >= to;) {
    values.push_back(FormatQuantity(value, unit));
    const std::optional<Decimal> next = geometric ? value.Times(change) : value.Plus(change);
    if (!next) return BadInput("this range's values need over 36 digits; list them instead");
    value = *next;
  }
  return values;
}

}  // namespace simyard::client
