// The calls that only an admin may make.

#include "absl/cleanup/cleanup.h"
#include "base/status.h"
#include "server/lab.h"
#include "server/store_directory.h"

namespace simyard::server {
namespace {

absl::Status CheckPublic(const Lab& lab) {
  if (!lab.public_access.address().empty()) return absl::OkStatus();
  return absl::FailedPreconditionError("no server is running on this store; start `simyard server` first");
}

absl::Status SendFile(const Path& from, const std::string& name,
                      absl::FunctionRef<absl::Status(const FileChunk&)> send) {
  FileChunk chunk;
  chunk.set_name(name);
  RETURN_IF_ERROR(send(chunk));
  chunk.clear_name();
  return ReadChunks(from, [&](std::string_view data) {
    chunk.set_data(data);
    return send(chunk);
  });
}

}  // namespace

absl::StatusOr<Access> Handle(Lab& lab, const Caller& /*caller*/, const AddTokenRequest& request) {
  return Locked(lab, &Lab::Write, [&]() -> absl::StatusOr<Access> {
    RETURN_IF_ERROR(CheckPublic(lab));
    RETURN_IF_ERROR(lab.accounts.Add({request.name(), request.role()}, request.token()));
    return lab.public_access;
  });
}

absl::StatusOr<Done> Handle(Lab& lab, const Caller& /*caller*/, const RevokeRequest& request) {
  RETURN_IF_ERROR(lab.Write([&] { return lab.accounts.Revoke(request.name()); }));
  return Done();
}

absl::StatusOr<Done> Handle(Lab& lab, const Caller& /*caller*/, const SetQuotaRequest& request) {
  RETURN_IF_ERROR(lab.Write([&] {
    RETURN_IF_ERROR(lab.accounts.SetQuota(request.name(), request.quota()));
    lab.scheduler.Reload();
    return absl::OkStatus();
  }));
  return Done();
}

absl::StatusOr<AccountList> Handle(Lab& lab, const Caller& /*caller*/, const ListAccountsRequest& /*request*/) {
  return Locked(lab, &Lab::Read, [&]() -> absl::StatusOr<AccountList> { return lab.accounts.List(); });
}

absl::StatusOr<RenewCertificateReply> Handle(Lab& lab, const Caller& /*caller*/,
                                             const RenewCertificateRequest& /*request*/) {
  RETURN_IF_ERROR(lab.Read([&] { return CheckPublic(lab); }));
  RETURN_IF_ERROR(lab.RenewCertificate());
  RenewCertificateReply reply;
  reply.set_expires(lab.certificate_expires);
  return reply;
}

absl::Status Backup(Lab& lab, absl::FunctionRef<absl::Status(const FileChunk&)> send) {
  // No file is removed meanwhile, and each is stored before what names it, so those listed after the copy cover it.
  ++lab.backups;
  const absl::Cleanup done = [&] { --lab.backups; };
  ASSIGN_OR_RETURN(const PendingFile copy, lab.files.NewScratchFile());
  RETURN_IF_ERROR(lab.database->CopyTo(copy.path()));

  for (const Path& name : FilesBesideDatabase(lab.directory))
    RETURN_IF_ERROR(SendFile(lab.directory / name, name, send));
  return SendFile(copy.path(), kDatabaseName, send);
}

}  // namespace simyard::server
