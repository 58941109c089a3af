#pragma once

#include <list>
#include <memory>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"
#include "base/file.h"
#include "rpc/connection.h"

namespace simyard::worker {

// The inputs that a worker has used lately, in nameless files. Safe for many threads.
class InputCache {
 public:
  explicit InputCache(rpc::Connection& connection) : connection_(connection) {}

  // Downloads the file if need be. It stays readable while the pointer is held.
  absl::StatusOr<std::shared_ptr<const File>> Get(const std::string& hash, const std::stop_token& stop);

 private:
  struct Entry {
    std::string hash;
    absl::Mutex downloading;
    std::shared_ptr<const File> file ABSL_GUARDED_BY(downloading);
    int64_t bytes = 0;
  };

  std::shared_ptr<Entry> Touch(const std::string& hash);
  void Evict(Entry& added, int64_t bytes);

  rpc::Connection& connection_;
  absl::Mutex mutex_;
  std::list<std::shared_ptr<Entry>> newest_first_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace simyard::worker
