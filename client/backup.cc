#include "client/backup.h"

#include <unistd.h>

#include <optional>

#include "base/digest.h"
#include "base/status.h"
#include "rpc/protocol.h"
#include "server/store_directory.h"

namespace simyard::client {
namespace {

namespace fs = std::filesystem;

// Writes files one after another into a new directory.
class CopyWriter {
 public:
  explicit CopyWriter(Path directory) : directory_(std::move(directory)) {}

  absl::Status Start() const {
    RETURN_IF_ERROR(MakeDirectories(directory_));
    std::error_code ignored;
    if (!fs::is_empty(directory_, ignored)) return BadInput(directory_.string(), " is not empty; name a new directory");
    RETURN_IF_ERROR(MakeDirectories(directory_ / server::kFilesName));
    return MakeDirectories(directory_ / server::kKeysName);
  }

  absl::Status NextFile(const Path& name) {
    const Path folder = name.parent_path();
    if (!rpc::IsArtifactName(name.filename().string()) ||
        (!folder.empty() && folder != server::kFilesName && folder != server::kKeysName)) {
      return absl::DataLossError(absl::StrCat("a store has no file named ", name.string()));
    }
    RETURN_IF_ERROR(EndFile());
    ASSIGN_OR_RETURN(PendingFile file, PendingFile::In(directory_));
    file_.emplace(std::move(file));
    name_ = name;
    digest_ = Sha256();
    return absl::OkStatus();
  }

  absl::Status Write(std::string_view data) {
    if (!file_) return absl::DataLossError("the backup starts without a file's name");
    digest_.Add(data);
    return file_->Write(data);
  }

  absl::Status EndFile() {
    if (!file_) return absl::OkStatus();
    if (name_.parent_path() == server::kFilesName && digest_.Hex() != name_.filename())
      return absl::DataLossError(absl::StrCat(name_.string(), " is damaged"));
    return file_->Commit(directory_ / name_);
  }

 private:
  Path directory_;
  std::optional<PendingFile> file_;
  Path name_;
  Sha256 digest_;
};

}  // namespace

absl::Status WriteBackup(rpc::Connection& connection, const Path& backup) {
  // Waits for the server, and finds out whether this is an admin, before anything is written.
  RETURN_IF_ERROR(connection.Call<AccountList>(ListAccountsRequest()).status());
  CopyWriter copy(backup);
  RETURN_IF_ERROR(copy.Start());
  RETURN_IF_ERROR(connection.Backup([&](const FileChunk& chunk) {
    return chunk.has_name() ? copy.NextFile(chunk.name()) : copy.Write(chunk.data());
  }));
  return copy.EndFile();
}

absl::Status RestoreBackup(const Path& backup, const Path& store) {
  if (access((backup / server::kDatabaseName).c_str(), R_OK) != 0) {
    return BadInput(backup.string(), " is not a whole backup: it has no ", server::kDatabaseName);
  }
  if (access((backup / server::kDatabaseName).concat("-wal").c_str(), F_OK) == 0) {
    return BadInput(backup.string(), " is a store in use, not a backup; make one with `simyard backup`");
  }
  std::vector<Path> names = server::FilesBesideDatabase(backup);
  names.emplace_back(server::kDatabaseName);
  CopyWriter copy(store);
  RETURN_IF_ERROR(copy.Start());
  for (const Path& name : names) {
    RETURN_IF_ERROR(copy.NextFile(name));
    RETURN_IF_ERROR(ReadChunks(backup / name, [&](std::string_view data) { return copy.Write(data); }));
  }
  return copy.EndFile();
}

}  // namespace simyard::client
