#pragma once

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "server/store_directory.h"

namespace simyard::server {

// Serves a store until it is destroyed.
class Server {
 public:
  // Each is HOST:PORT, where port 0 takes any that is free.
  struct Addresses {
    std::string listen;
    std::string http;
    // What access files tell clients. If empty, `listen`, with this machine's name in place of a wildcard.
    std::string advertise;
  };

  // The caller must own `store`, for as long as the server lasts. Without addresses, it opens only the store's socket.
  static absl::StatusOr<std::unique_ptr<Server>> Start(const StoreDirectory& store,
                                                       const std::optional<Addresses>& addresses);

  virtual ~Server() = default;

  // With the ports that were taken.
  virtual const Addresses& addresses() const = 0;
};

}  // namespace simyard::server
