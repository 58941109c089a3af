#include "base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "base/status.h"

namespace simyard {
namespace {

constexpr size_t kChunkBytes = 1 << 20;

Path DirectoryOf(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

absl::Status SyncDirectory(const Path& path) {
  ASSIGN_OR_RETURN(const File directory, File::Open(path, O_RDONLY | O_DIRECTORY));
  return directory.Sync();
}

}  // namespace

absl::Status FileError(const Path& path) {
  const int error = errno;
  const bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;
  return {full ? absl::StatusCode::kResourceExhausted : absl::StatusCode::kInvalidArgument,
          absl::StrCat(path.string(), ": ", std::generic_category().message(error))};
}

absl::StatusOr<File> File::Open(const Path& path, int flags, int mode) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, mode);
  if (descriptor < 0) return FileError(path);
  return File(descriptor, path);
}

absl::StatusOr<File> File::Anonymous() {
  const char* const chosen = std::getenv("TMPDIR");
  const Path directory = chosen != nullptr && *chosen != 0 ? chosen : "/tmp";
  std::string name = directory / "simyard-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) return FileError(directory);
  unlink(name.c_str());
  return File(descriptor, directory);
}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(path_, other.path_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

Path File::ProcessPath() const { return absl::StrCat("/proc/", getpid(), "/fd/", descriptor_); }

absl::Status File::Write(std::string_view data) const {
  while (!data.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(descriptor_, data.data(), data.size()));
    if (written < 0) return FileError(path_);
    data.remove_prefix(written);
  }
  return absl::OkStatus();
}

absl::Status File::Sync() const { return fsync(descriptor_) == 0 ? absl::OkStatus() : FileError(path_); }

absl::StatusOr<PendingFile> PendingFile::In(const Path& directory) {
  std::string name = directory / ".pending-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) return FileError(directory);
  return PendingFile(File(descriptor, directory), name);
}

PendingFile::~PendingFile() {
  if (!path_.empty()) unlink(path_.c_str());
}

absl::Status PendingFile::Commit(const Path& path) {
  RETURN_IF_ERROR(file_.Sync());
  if (rename(path_.c_str(), path.c_str()) != 0) return FileError(path);
  path_.clear();
  return SyncDirectory(DirectoryOf(path));
}

absl::Status ReadChunks(const Path& path, ChunkSink sink) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, O_RDONLY));
  const auto buffer = std::make_unique_for_overwrite<char[]>(kChunkBytes);
  while (true) {
    const ssize_t size = TEMP_FAILURE_RETRY(read(file.descriptor(), buffer.get(), kChunkBytes));
    if (size <= 0) return size == 0 ? absl::OkStatus() : FileError(path);
    RETURN_IF_ERROR(sink({buffer.get(), static_cast<size_t>(size)}));
  }
}

absl::StatusOr<std::string> ReadFile(const Path& path, size_t most_bytes) {
  std::string text;
  RETURN_IF_ERROR(ReadChunks(path, [&](std::string_view chunk) {
    text += chunk;
    return text.size() <= most_bytes ? absl::OkStatus()
                                     : BadInput(path.string(), ": larger than the limit of ", most_bytes >> 10, " KiB");
  }));
  return text;
}

absl::Status WriteFileDurably(const Path& path, std::string_view data) {
  ASSIGN_OR_RETURN(PendingFile file, PendingFile::In(DirectoryOf(path)));
  RETURN_IF_ERROR(file.Write(data));
  return file.Commit(path);
}

absl::Status MakeDirectories(const Path& path, int mode) {
  if (mkdir(path.c_str(), mode) == 0) return absl::OkStatus();
  if (errno == ENOENT && path.has_parent_path() && path.parent_path() != path) {
    // A path that ends in a slash is its own parent, but for the slash.
    RETURN_IF_ERROR(MakeDirectories(path.parent_path(), path.has_filename() ? 0777 : mode));
    if (mkdir(path.c_str(), mode) == 0) return absl::OkStatus();
  }
  std::error_code ignored;
  return errno == EEXIST && std::filesystem::is_directory(path, ignored) ? absl::OkStatus() : FileError(path);
}

}  // namespace simyard
