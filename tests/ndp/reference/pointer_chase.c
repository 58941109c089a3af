// Dependent loads over 8 MiB: memory latency, with nothing to overlap.
#include "bare.h"
enum { kLines = 1 << 17 };
static struct {
  uint64_t next, padding[7];
} lines[kLines];
static uint64_t workload(void) {
  for (uint64_t i = 0; i < kLines; ++i) lines[i].next = (i * 40501 + 12345) % kLines;
  uint64_t at = 0, sum = 0;
  for (int step = 0; step < 200000 * SCALE; ++step) sum += at = lines[at].next;
  return sum;
}
