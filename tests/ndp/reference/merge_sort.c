// Bottom-up merge sort: data-dependent branches.
#include "bare.h"
enum { kKeys = 20000 * SCALE };
static uint32_t first[kKeys], second[kKeys];
static uint64_t workload(void) {
  uint32_t *from = first, *to = second;
  for (size_t i = 0; i < kKeys; ++i) from[i] = next_random();
  for (size_t run = 1; run < kKeys; run *= 2) {
    for (size_t low = 0; low < kKeys; low += 2 * run) {
      size_t middle = low + run < kKeys ? low + run : kKeys;
      size_t high = middle + run < kKeys ? middle + run : kKeys;
      size_t left = low, right = middle;
      for (size_t out = low; out < high; ++out)
        to[out] = left < middle && (right == high || from[left] <= from[right]) ? from[left++] : from[right++];
    }
    uint32_t* swap = from;
    from = to;
    to = swap;
  }
  uint64_t sum = 0;
  for (size_t i = 0; i < kKeys; ++i) sum = sum * 31 + from[i];
  return sum;
}
