#include "rpc/access_file.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/digest.h"
#include "base/plain_text.h"
#include "base/status.h"
#include "google/protobuf/json/json.h"

namespace simyard::rpc {

absl::StatusOr<Access> ReadAccessFile(const Path& path) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, 1 << 16));
  ASSIGN_OR_RETURN(const std::string text, At(path.string(), PlainText(bytes)));
  Access access;
  // The parser's own message could quote the token.
  const bool parsed = google::protobuf::json::JsonStringToMessage(text, &access, {.ignore_unknown_fields = true}).ok();
  if (!parsed || access.address().empty() || access.certificate().empty() ||
      !std::ranges::all_of(access.token(), absl::ascii_isgraph)) {
    return BadInput(path.string(), ": not an access file: expected JSON with address, certificate and token");
  }
  return access;
}

absl::Status WriteAccessFile(const Path& path, const Access& access) {
  std::string text;
  RETURN_IF_ERROR(google::protobuf::json::MessageToJsonString(access, &text, {.add_whitespace = true}));
  return WriteFileDurably(path, text);
}

std::string NewToken() { return RandomHex(32); }

}  // namespace simyard::rpc
