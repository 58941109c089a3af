#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/file.h"
#include "proto/messages.pb.h"

namespace simyard::server {

// Inputs and large artifacts, each in a file named by its SHA-256. Safe for many threads.
class FileStore {
 public:
  // Clears away what an interrupted upload left.
  static absl::StatusOr<FileStore> Open(const Path& directory);

  // A file on the same file system, which the next Open clears away if a crash leaves it.
  absl::StatusOr<PendingFile> NewScratchFile() const { return PendingFile::In(directory_ / "incoming"); }

  // Whether the file is here. If it is, it counts as new again, since someone is about to use it.
  bool Claim(const std::string& hash) const;
  // Reads chunks until `next` returns false. Keeps the file only if it has the hash that the first one names.
  absl::Status Receive(absl::FunctionRef<bool(FileChunk&)> next) const;
  absl::Status Read(const std::string& hash, ChunkSink sink) const;

  // 0 if it is not here.
  int64_t SizeOf(const std::string& hash) const;
  std::vector<std::string> List() const;
  // Leaves a file that is new, since the sweep or result that needs it may be on its way.
  bool RemoveUnlessNew(const std::string& hash) const;

 private:
  explicit FileStore(Path directory) : directory_(std::move(directory)) {}

  Path directory_;
};

}  // namespace simyard::server
