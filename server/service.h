#pragma once

#include <memory>

#include "grpcpp/impl/service_type.h"
#include "server/lab.h"

namespace simyard::server {

// The gRPC face of a lab. It admits a call by the roles that service.proto lists for it. Whoever reaches the store's
// Unix socket is its admin.
std::unique_ptr<grpc::Service> MakeService(Lab& lab);

}  // namespace simyard::server
