// Streaming floating point over 4.5 MiB: overlapped misses and write-backs.
#include "bare.h"
enum { kItems = 196000 };
static double a[kItems], b[kItems], c[kItems];
static uint64_t workload(void) {
  for (int i = 0; i < kItems; ++i) {
    b[i] = i;
    c[i] = kItems - i;
  }
  for (int pass = 0; pass < SCALE; ++pass) {
    for (int i = 0; i < kItems; ++i) a[i] = b[i] + 0.25 * c[i];
    for (int i = 0; i < kItems; ++i) b[i] = a[i] - 0.125 * c[i];
  }
  return (uint64_t)(b[17] + b[kItems / 2] + a[kItems - 1]);
}
