#include "client/session.h"

#include <cstdlib>

#include "base/host.h"
#include "base/status.h"
#include "rpc/access_file.h"

namespace simyard::client {

std::string AccessFileOf(const Target& target) {
  const char* const from_environment = std::getenv("SIMYARD_ACCESS");
  return target.access_file.empty() && target.directory.empty() && from_environment != nullptr ? from_environment
                                                                                               : target.access_file;
}

absl::StatusOr<std::unique_ptr<Session>> Session::Open(Target target, IfMissing if_missing,
                                                       rpc::Connection::Options options) {
  auto session = std::make_unique<Session>();
  if (const std::string access_file = AccessFileOf(target); !access_file.empty()) {
    ASSIGN_OR_RETURN(const Access access, rpc::ReadAccessFile(access_file));
    session->connection_ = rpc::Connection::Remote(access, std::move(options));
    return session;
  }

  const Path directory = target.directory.empty() ? kDefaultDirectory : std::move(target.directory);
  if (if_missing == IfMissing::kRefuse && access((directory / server::kDatabaseName).c_str(), F_OK) != 0 &&
      errno == ENOENT) {
    return BadInput("there are no results in ", directory.string(),
                    "; name their directory with --dir, or a server with --access");
  }
  ASSIGN_OR_RETURN(session->store_, server::StoreDirectory::Open(directory));
  if (target.needs_workers && access((directory / server::kAdminAccessName).c_str(), F_OK) == 0) {
    session->connection_ = rpc::Connection::Local(session->store_->socket(), std::move(options));
    return session;
  }
  // The owner may be starting or stopping.
  options.first_patience = absl::Seconds(60);
  options.on_unreachable = [&session = *session]() -> absl::Status {
    RETURN_IF_ERROR(session.OwnIfFree());
    const server::StoreDirectory::Owner owner = session.store_->CurrentOwner();
    if (owner.host.empty() || owner.host == HostName()) return absl::OkStatus();
    return absl::UnavailableError(absl::StrCat(session.store_->path().string(), " is in use by process ", owner.process,
                                               " on ", owner.host,
                                               "; run this there, wait for it to end, or use another --dir"));
  };
  RETURN_IF_ERROR(session->OwnIfFree());
  session->connection_ = rpc::Connection::Local(session->store_->socket(), std::move(options));
  return session;
}

absl::Status Session::OwnIfFree() {
  const absl::MutexLock lock(mutex_);
  if (server_ != nullptr) return absl::OkStatus();
  ASSIGN_OR_RETURN(const bool owned, store_->TryToOwn());
  if (!owned) return absl::OkStatus();
  ASSIGN_OR_RETURN(server_, server::Server::Start(*store_, std::nullopt));
  return absl::OkStatus();
}

}  // namespace simyard::client
