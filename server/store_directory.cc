#include "server/store_directory.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "absl/strings/str_split.h"
#include "base/host.h"
#include "base/status.h"

namespace simyard::server {

std::vector<Path> FilesBesideDatabase(const Path& directory) {
  std::vector<Path> names;
  std::error_code ignored;
  for (const char* name : {kAdminAccessName, kWorkerAccessName}) {
    if (std::filesystem::exists(directory / name, ignored)) names.emplace_back(name);
  }
  for (const char* folder : {kKeysName, kFilesName}) {
    for (const auto& entry : std::filesystem::directory_iterator(directory / folder, ignored)) {
      const Path name = entry.path().filename();
      if (entry.is_regular_file(ignored) && !name.string().starts_with('.')) names.push_back(folder / name);
    }
  }
  return names;
}

absl::StatusOr<StoreDirectory> StoreDirectory::Open(const Path& path) {
  RETURN_IF_ERROR(MakeDirectories(path));
  const Path inner = path / "private";
  RETURN_IF_ERROR(MakeDirectories(inner));
  ASSIGN_OR_RETURN(File directory, File::Open(inner, O_RDONLY | O_DIRECTORY | O_NOFOLLOW));
  struct stat status{};
  if (fstat(directory.descriptor(), &status) != 0) return FileError(inner);
  if (status.st_uid != geteuid()) {
    return absl::PermissionDeniedError(
        absl::StrCat(path.string(), " is another user's store; use their server's access file, or another --dir"));
  }
  if ((status.st_mode & 077) != 0 && fchmod(directory.descriptor(), 0700) != 0) return FileError(inner);
  ASSIGN_OR_RETURN(File lock, File::Open(inner / "lock", O_RDWR | O_CREAT));
  return StoreDirectory(path, std::move(directory), std::move(lock));
}

absl::StatusOr<bool> StoreDirectory::TryToOwn() {
  if (flock(lock_.descriptor(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) return false;
    return FileError(path_ / "private" / "lock");
  }
  // The name serves only error messages, so a full disk need not stop the owner here.
  const std::string owner = absl::StrCat(HostName(), " ", getpid(), " ");
  std::ignore = pwrite(lock_.descriptor(), owner.data(), owner.size(), 0);
  return true;
}

StoreDirectory::Owner StoreDirectory::CurrentOwner() const {
  std::string text(HOST_NAME_MAX + 32, ' ');
  std::ignore = pread(lock_.descriptor(), text.data(), text.size(), 0);
  const std::pair<std::string, std::string> words = absl::StrSplit(text, ' ');
  return {words.first, words.second};
}

}  // namespace simyard::server
