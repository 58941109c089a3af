// Byte scanning and hash-table probes: branchy, mostly in cache.
#include "bare.h"
enum { kBytes = 200000 * SCALE, kSlots = 1 << 15 };
static char text[kBytes + 16];
static struct {
  uint64_t hash, count;
} table[kSlots];
static uint64_t workload(void) {
  for (size_t at = 0; at < kBytes;) {
    uint64_t draw = next_random();
    uint64_t word = ((draw & 127) * (draw >> 8 & 127) + 1) * 0x9e3779b97f4a7c15u;
    for (int left = 2 + (word >> 61); left > 0; --left, word >>= 5) text[at++] = 'a' + (word & 15);
    text[at++] = ' ';
  }
  uint64_t hash = 1;
  for (size_t at = 0; at < kBytes; ++at) {
    if (text[at] != ' ') {
      hash = hash * 131 + text[at];
      continue;
    }
    size_t slot = hash * 0x9e3779b97f4a7c15u >> 49;
    while (table[slot].hash && table[slot].hash != hash) slot = (slot + 1) % kSlots;
    table[slot].hash = hash;
    ++table[slot].count;
    hash = 1;
  }
  uint64_t sum = 0;
  for (size_t slot = 0; slot < kSlots; ++slot) sum += table[slot].hash * table[slot].count;
  return sum;
}
