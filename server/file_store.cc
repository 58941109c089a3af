#include "server/file_store.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <chrono>

#include "base/digest.h"
#include "base/status.h"
#include "rpc/protocol.h"

namespace simyard::server {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::hours kNewFor{1};

}  // namespace

absl::StatusOr<FileStore> FileStore::Open(const Path& directory) {
  RETURN_IF_ERROR(MakeDirectories(directory));
  const Path incoming = directory / "incoming";
  std::error_code ignored;
  fs::remove_all(incoming, ignored);
  RETURN_IF_ERROR(MakeDirectories(incoming));
  return FileStore(directory);
}

bool FileStore::Claim(const std::string& hash) const {
  return IsHash(hash) && utimensat(AT_FDCWD, (directory_ / hash).c_str(), nullptr, 0) == 0;
}

absl::Status FileStore::Receive(absl::FunctionRef<bool(FileChunk&)> next) const {
  FileChunk chunk;
  if (!next(chunk) || !IsHash(chunk.name())) return BadInput("an upload must start with the file's hash");
  const std::string hash = chunk.name();
  ASSIGN_OR_RETURN(PendingFile file, NewScratchFile());
  Sha256 digest;
  int64_t size = 0;
  do {
    size += std::ssize(chunk.data());
    if (size > rpc::kMostFileBytes) return BadInput("larger than the limit of ", rpc::kMostFileBytes >> 30, " GiB");
    digest.Add(chunk.data());
    RETURN_IF_ERROR(file.Write(chunk.data()));
  } while (next(chunk));
  if (digest.Hex() != hash) return BadInput("the file changed while it was being sent; try again");
  return file.Commit(directory_ / hash);
}

absl::Status FileStore::Read(const std::string& hash, ChunkSink sink) const {
  std::error_code ignored;
  if (!IsHash(hash) || !fs::exists(directory_ / hash, ignored))
    return absl::NotFoundError("the server has no such file");
  Sha256 digest;
  RETURN_IF_ERROR(ReadChunks(directory_ / hash, [&](std::string_view chunk) {
    digest.Add(chunk);
    return sink(chunk);
  }));
  if (digest.Hex() == hash) return absl::OkStatus();
  // Out of the way, so that the next submit sends it again.
  fs::rename(directory_ / hash, directory_ / (hash + ".damaged"), ignored);
  return absl::DataLossError("the server's copy of a file is damaged; submit the sweep again");
}

int64_t FileStore::SizeOf(const std::string& hash) const {
  std::error_code error;
  const uintmax_t size = IsHash(hash) ? fs::file_size(directory_ / hash, error) : 0;
  return error ? 0 : static_cast<int64_t>(size);
}

std::vector<std::string> FileStore::List() const {
  std::vector<std::string> hashes;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory_, ignored)) {
    if (IsHash(entry.path().filename().string())) hashes.push_back(entry.path().filename());
  }
  return hashes;
}

bool FileStore::RemoveUnlessNew(const std::string& hash) const {
  std::error_code error;
  const auto changed = fs::last_write_time(directory_ / hash, error);
  return !error && fs::file_time_type::clock::now() - changed > kNewFor && fs::remove(directory_ / hash, error);
}

}  // namespace simyard::server
