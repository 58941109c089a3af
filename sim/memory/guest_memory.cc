#include "sim/memory/guest_memory.h"

#include <sys/mman.h>

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace simyard::sim::memory {

absl::StatusOr<GuestMemory> GuestMemory::Create(uint64_t origin, uint64_t size) {
  const size_t mapped = size + size / kPageBytes;
  void* bytes = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (bytes == MAP_FAILED) {
    return absl::UnavailableError(absl::StrCat("cannot reserve ", size >> 20,
                                               " MiB of addresses for the simulated memory; lift the worker's "
                                               "`ulimit -v` and `ulimit -d`, and allow overcommit"));
  }
  // Where the host hands out huge pages by default, one touched byte would cost 2 MiB.
  madvise(bytes, mapped, MADV_NOHUGEPAGE);
  return GuestMemory(origin, size, {static_cast<std::byte*>(bytes), Unmap{mapped}});
}

void GuestMemory::Unmap::operator()(std::byte* bytes) const { munmap(bytes, size); }

bool GuestMemory::Allows(uint64_t address, uint64_t bytes, int wanted) const {
  if (!Contains(address, bytes)) return false;
  for (uint64_t page = PageDown(address); page < address + bytes; page += kPageBytes) {
    if ((RightsAt(page) & wanted) != wanted) return false;
  }
  return true;
}

std::span<uint8_t> GuestMemory::FlagsOf(uint64_t address, uint64_t bytes) const {
  return {rights() + (address - origin_) / kPageBytes, rights() + PageUp(address - origin_ + bytes) / kPageBytes};
}

void GuestMemory::SetRights(uint64_t address, uint64_t bytes, int rights) {
  for (uint8_t& flags : FlagsOf(address, bytes)) flags = (flags & kResident) | rights;
}

void GuestMemory::Touch(uint64_t address, uint64_t bytes) {
  for (uint8_t& flags : FlagsOf(address, bytes)) {
    resident_pages_ += (flags & kResident) == 0;
    flags |= kResident;
  }
}

void GuestMemory::ExpectDenseUse(uint64_t address, uint64_t bytes) const {
  madvise(At(PageDown(address)), PageUp(address + bytes) - PageDown(address), MADV_HUGEPAGE);
}

void GuestMemory::Release(uint64_t address, uint64_t bytes) {
  const std::span<uint8_t> pages = FlagsOf(address, bytes);
  resident_pages_ -= std::ranges::count_if(pages, [](uint8_t flags) { return (flags & kResident) != 0; });
  std::ranges::fill(pages, kNone);
  madvise(At(PageDown(address)), PageUp(address + bytes) - PageDown(address), MADV_DONTNEED);
}

}  // namespace simyard::sim::memory
