// Getting fresh pages from the kernel takes longer than a mid-sized simulation. So all memory is in huge pages, and
// arrays that fit are packed into an arena whose pages the thread keeps for its next job.
#include "sim/esca/machine/zeroed_array.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <new>

namespace simyard::sim::esca {
namespace {

using Zeros = std::unique_ptr<std::byte, FreeZeros>;

constexpr size_t kHugePage = 2 << 20;
constexpr size_t kArenaBytes = 16 << 20;
constexpr size_t kAlignment = 64;

size_t RoundedUp(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

Zeros Map(size_t bytes) {
  bytes = RoundedUp(bytes, kHugePage);
  void* mapping =
      mmap(nullptr, bytes + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  const size_t skipped = -reinterpret_cast<uintptr_t>(mapping) % kHugePage;
  std::byte* start = static_cast<std::byte*>(mapping) + skipped;
  munmap(mapping, skipped);
  munmap(start + bytes, kHugePage - skipped);
  madvise(start, bytes, MADV_HUGEPAGE);
  return {start, {bytes}};
}

thread_local struct {
  Zeros bytes = Map(kArenaBytes);
  size_t used = 0;
  size_t ever_used = 0;
  int arrays = 0;
} arena;

}  // namespace

Zeros NewZeros(size_t bytes) {
  bytes = RoundedUp(bytes, kAlignment);
  if (bytes > kArenaBytes - arena.used) return Map(bytes);
  std::byte* start = arena.bytes.get() + arena.used;
  std::memset(start, 0, std::min(bytes, arena.ever_used - arena.used));
  arena.used += bytes;
  arena.ever_used = std::max(arena.ever_used, arena.used);
  ++arena.arrays;
  return {start, {0}};
}

void FreeZeros::operator()(std::byte* start) const {
  if (mapped_bytes > 0) {
    munmap(start, mapped_bytes);
  } else if (--arena.arrays == 0) {
    arena.used = 0;
  }
}

}  // namespace simyard::sim::esca
