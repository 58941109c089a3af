#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "absl/log/check.h"

namespace simyard::sim::esca {

// An array of zeros that takes host memory only where it is written. It asks for huge pages, since faulting in small
// ones takes longer than a mid-sized simulation.
template <typename T>
class ZeroedArray {
 public:
  explicit ZeroedArray(size_t size) : mapping_(nullptr, Unmap{size * sizeof(T) + 2 * kHugePage}) {
    const size_t bytes = mapping_.get_deleter().bytes;
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(start != MAP_FAILED) << "out of memory";
    mapping_.reset(static_cast<char*>(start));
    if (size * sizeof(T) >= kHugePage / 8) madvise(start, bytes, MADV_HUGEPAGE);
    items_ = {reinterpret_cast<T*>(mapping_.get() + -reinterpret_cast<uintptr_t>(start) % kHugePage), size};
  }

  std::span<T> span() { return items_; }
  std::span<const T> span() const { return items_; }
  T& operator[](size_t index) { return items_[index]; }
  const T& operator[](size_t index) const { return items_[index]; }

 private:
  static constexpr size_t kHugePage = 2 << 20;

  struct Unmap {
    size_t bytes;
    void operator()(char* start) const { munmap(start, bytes); }
  };

  std::unique_ptr<char, Unmap> mapping_;
  std::span<T> items_;
};

}  // namespace simyard::sim::esca
