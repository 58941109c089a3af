// Who gets in, through real gRPC on loopback.

#include "server/server.h"

#include <openssl/crypto.h>

#include <map>
#include <set>

#include "absl/synchronization/notification.h"
#include "base/digest.h"
#include "base/testing.h"
#include "google/protobuf/descriptor.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/generic/generic_stub.h"
#include "grpcpp/security/credentials.h"
#include "proto/service.pb.h"
#include "rpc/access_file.h"
#include "rpc/connection.h"
#include "rpc/protocol.h"

namespace simyard::server {
namespace {

using grpc::StatusCode;

// gRPC's threads outlive main, and OpenSSL's clean-up at exit would orphan their state. The product skips it too.
[[maybe_unused]] const int kOpenSslStarted = OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);

// Sends one empty message to a method of any kind, and reads to the end.
class RawCall : public grpc::ClientBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer> {
 public:
  static grpc::Status Make(const std::shared_ptr<grpc::Channel>& channel, const std::string& method,
                           const std::string& token, const std::string& version = rpc::kProtocolVersion) {
    grpc::ClientContext context;
    context.AddMetadata(rpc::kProtocolHeader, version);
    if (!token.empty()) context.AddMetadata(rpc::kTokenHeader, rpc::kTokenPrefix + token);
    RawCall call;
    const grpc::Slice nothing;
    const grpc::ByteBuffer request(&nothing, 1);
    grpc::GenericStub(channel).PrepareBidiStreamingCall(&context, method, {}, &call);
    call.StartWriteLast(&request, {});
    call.StartRead(&call.reply_);
    call.StartCall();
    call.done_.WaitForNotification();
    return call.status_;
  }

 private:
  void OnReadDone(bool more) override {
    if (more) StartRead(&reply_);
  }
  void OnDone(const grpc::Status& status) override {
    status_ = status;
    done_.Notify();
  }

  grpc::ByteBuffer reply_;
  grpc::Status status_;
  absl::Notification done_;
};

class ServerTest : public testing::Test {
 protected:
  ServerTest() {
    EXPECT_TRUE(*store.TryToOwn());
    server = Server::Start(store, Server::Addresses{.listen = "127.0.0.1:0", .http = "127.0.0.1:0"}).value();
    access = rpc::ReadAccessFile(store.path() / kAdminAccessName).value();
    admin = rpc::Connection::Remote(access, {});
    grpc::ChannelArguments arguments;
    arguments.SetSslTargetNameOverride(rpc::kServerIdentity);
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    channel = grpc::CreateCustomChannel(access.address(),
                                        grpc::SslCredentials({.pem_root_certs = access.certificate()}), arguments);
  }

  std::string AddToken(const std::string& name, Role role) const {
    AddTokenRequest request;
    request.set_name(name);
    request.set_role(role);
    request.set_token(rpc::NewToken());
    EXPECT_OK(admin->Call<Access>(request));
    return request.token();
  }

  StoreDirectory store = StoreDirectory::Open(Path(testing::TempDir()) / RandomHex(8)).value();
  std::unique_ptr<Server> server;
  Access access;
  std::unique_ptr<rpc::Connection> admin;
  std::shared_ptr<grpc::Channel> channel;
};

TEST_F(ServerTest, EveryCallNeedsAValidTokenOfTheRightRole) {
  const std::map<Role, std::set<std::string_view>> allowed = {
      {VIEWER, {"Download", "GetSweep", "ListSweeps", "ListRows", "Usage", "DashboardLink", "ListWorkers"}},
      {WORKER, {"MissingFiles", "Upload", "Download", "Lease", "Report"}},
      {USER,
       {"MissingFiles", "Upload", "Download", "Submit", "GetSweep", "ListSweeps", "ListRows", "DashboardLink", "Repeat",
        "Cancel", "Change", "Usage", "Retry", "Remove", "Lease", "Report", "ListWorkers", "Drain"}}};
  std::map<Role, std::string> tokens;
  for (const Role role : {VIEWER, USER, WORKER, ADMIN}) tokens[role] = AddToken(Role_Name(role), role);
  const std::string revoked = AddToken("gone", ADMIN);
  RevokeRequest revoke;
  revoke.set_name("gone");
  ASSERT_OK(admin->Call<Done>(revoke));

  const auto& service = *Callers::descriptor()->file()->service(0);
  ASSERT_EQ(service.method_count(), 25);
  for (int i = 0; i < service.method_count(); ++i) {
    const std::string_view name = service.method(i)->name();
    const auto code = [&](const std::string& token) {
      return RawCall::Make(channel, absl::StrCat("/simyard.Simyard/", name), token).error_code();
    };
    for (const std::string& token : {std::string(), revoked, rpc::NewToken()})
      EXPECT_EQ(code(token), StatusCode::UNAUTHENTICATED) << name;
    for (const auto& [role, token] : tokens) {
      EXPECT_NE(code(token), StatusCode::UNAUTHENTICATED);
      EXPECT_EQ(code(token) != StatusCode::PERMISSION_DENIED, role == ADMIN || allowed.at(role).contains(name))
          << name << " as " << Role_Name(role);
    }
  }
}

TEST_F(ServerTest, AnotherProtocolVersionIsRefusedWithTheReason) {
  EXPECT_THAT(RawCall::Make(channel, "/simyard.Simyard/ListSweeps", access.token(), "99").error_message(),
              testing::HasSubstr("speaks protocol 2 and this program '99'"));
}

TEST_F(ServerTest, HealthAndReflectionAnswer) {
  for (const char* method :
       {"/grpc.health.v1.Health/Check", "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo"}) {
    EXPECT_EQ(RawCall::Make(channel, method, "").error_code(), StatusCode::OK) << method;
  }
}

TEST_F(ServerTest, NeverSpeaksPlaintext) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const auto plain = grpc::CreateCustomChannel(access.address(), grpc::InsecureChannelCredentials(), arguments);
  EXPECT_EQ(RawCall::Make(plain, "/simyard.Simyard/ListSweeps", access.token()).error_code(), StatusCode::UNAVAILABLE);
}

TEST_F(ServerTest, AnUploadMustHaveItsHash) {
  ASSERT_OK(WriteFileDurably(store.path() / "input", "content"));
  const rpc::Connection::LocalFile file{Sha256().Add("other content").Hex(), store.path() / "input"};
  EXPECT_ERROR(admin->Upload({&file, 1}, {}), "changed while it was being sent");
  EXPECT_ERROR(admin->Download(file.hash, File::Anonymous().value(), {}), "no such file");
}

}  // namespace
}  // namespace simyard::server
