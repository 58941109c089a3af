// A sweep's rows as text.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "proto/messages.pb.h"

namespace simyard::client {

enum class Format { kTable, kCsv, kJson, kJsonLines };

// Calls its argument with each row, in order. May be called more than once.
using RowSource = absl::FunctionRef<absl::Status(absl::FunctionRef<absl::Status(const Row&)>)>;
using TextSink = absl::FunctionRef<void(std::string_view)>;

// `metrics` chooses and orders the metrics. If it is empty, a table has the main ones, and the other formats all.
// All but the table are streamed.
absl::Status WriteRows(int64_t sweep, RowSource rows, Format format, const std::vector<std::string>& metrics,
                       TextSink out);

// Reads back exactly.
std::string ExactText(const NamedValue& value);
std::string StateName(const Row& row);
// Such as "seed=1 noc.traffic.load=0.2".
std::string ParamsText(const Row& row);

}  // namespace simyard::client
