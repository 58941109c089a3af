#include "worker/input_cache.h"

#include <unistd.h>

#include <algorithm>

#include "base/status.h"

namespace simyard::worker {
namespace {

constexpr size_t kMostFiles = 128;
constexpr int64_t kMostBytes = int64_t{4} << 30;

}  // namespace

std::shared_ptr<InputCache::Entry> InputCache::Touch(const std::string& hash) {
  const absl::MutexLock lock(mutex_);
  if (const auto found = std::ranges::find(newest_first_, hash, &Entry::hash); found != newest_first_.end()) {
    newest_first_.splice(newest_first_.begin(), newest_first_, found);
  } else {
    newest_first_.push_front(std::make_shared<Entry>(hash));
  }
  return newest_first_.front();
}

void InputCache::Evict(Entry& added, int64_t bytes) {
  const absl::MutexLock lock(mutex_);
  added.bytes = bytes;
  size_t files = 0;
  int64_t total = 0;
  std::erase_if(newest_first_, [&](const auto& entry) {
    total += entry->bytes;
    return (++files > kMostFiles || total > kMostBytes) && entry.get() != &added;
  });
}

absl::StatusOr<std::shared_ptr<const File>> InputCache::Get(const std::string& hash, const std::stop_token& stop) {
  const std::shared_ptr<Entry> entry = Touch(hash);
  const absl::MutexLock lock(entry->downloading);
  if (entry->file == nullptr) {
    ASSIGN_OR_RETURN(File file, File::Anonymous());
    RETURN_IF_ERROR(connection_.Download(hash, file, stop));
    Evict(*entry, lseek(file.descriptor(), 0, SEEK_END));
    entry->file = std::make_shared<const File>(std::move(file));
  }
  return entry->file;
}

}  // namespace simyard::worker
