#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/file.h"

namespace simyard::server {

inline constexpr char kDatabaseName[] = "simyard.db";
inline constexpr char kFilesName[] = "files";
inline constexpr char kKeysName[] = "keys";
inline constexpr char kAdminAccessName[] = "admin.access";
inline constexpr char kWorkerAccessName[] = "worker.access";

// The files of a store that a backup needs besides the database, relative to its directory.
std::vector<Path> FilesBesideDatabase(const Path& directory);

// A store has one owner: the process that holds its lock. Others on the machine reach it through a socket in a
// directory that only the same user can enter.
class StoreDirectory {
 public:
  // Creates it if need be.
  static absl::StatusOr<StoreDirectory> Open(const Path& path);

  const Path& path() const { return path_; }
  // Short however deep the directory is, since a socket's path has room for only 107 bytes.
  Path socket() const { return private_.ProcessPath() / "socket"; }

  // True if this process is now the owner, which it stays while this object lasts.
  absl::StatusOr<bool> TryToOwn();

  struct Owner {
    std::string host;
    std::string process;
  };
  // Empty if the owner has not said yet.
  Owner CurrentOwner() const;

 private:
  StoreDirectory(Path path, File private_directory, File lock)
      : path_(std::move(path)), private_(std::move(private_directory)), lock_(std::move(lock)) {}

  Path path_;
  File private_;
  File lock_;
};

}  // namespace simyard::server
