// Files, with errors that name the path. What these create is for its owner alone, unless said otherwise.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

namespace simyard {

using Path = std::filesystem::path;
using ChunkSink = absl::FunctionRef<absl::Status(std::string_view)>;

// The error for errno. A full disk is RESOURCE_EXHAUSTED; anything else is taken to be the user's to mend.
absl::Status FileError(const Path& path);

// An open descriptor, which no child process inherits.
class File {
 public:
  static absl::StatusOr<File> Open(const Path& path, int flags, int mode = 0600);
  // A file in the temporary directory that has no name, so that not even a kill leaves it behind.
  static absl::StatusOr<File> Anonymous();

  File() = default;
  File(int descriptor, Path path) : descriptor_(descriptor), path_(std::move(path)) {}
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept;
  ~File();

  int descriptor() const { return descriptor_; }
  // A short path by which this user's other processes reach the file while it is open.
  Path ProcessPath() const;

  absl::Status Write(std::string_view data) const;
  absl::Status Sync() const;

 private:
  int descriptor_ = -1;
  Path path_;
};

// A file that appears under its name whole and synced, or not at all.
class PendingFile {
 public:
  // `directory` must be on the same file system as the final path.
  static absl::StatusOr<PendingFile> In(const Path& directory);

  PendingFile(PendingFile&& other) noexcept : file_(std::move(other.file_)), path_(std::exchange(other.path_, {})) {}
  ~PendingFile();

  const Path& path() const { return path_; }
  absl::Status Write(std::string_view data) const { return file_.Write(data); }
  absl::Status Commit(const Path& path);

 private:
  PendingFile(File file, Path path) : file_(std::move(file)), path_(std::move(path)) {}

  File file_;
  Path path_;
};

// Reads in pieces of at most 1 MiB.
absl::Status ReadChunks(const Path& path, ChunkSink sink);
absl::StatusOr<std::string> ReadFile(const Path& path, size_t most_bytes);
absl::Status WriteFileDurably(const Path& path, std::string_view data);
absl::Status MakeDirectories(const Path& path, int mode = 0700);

}  // namespace simyard
