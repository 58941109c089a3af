#include "mapreduce.h"

static uint64_t add(uint64_t a, uint64_t b) { return a + b; }

const struct mr_options mr_options = {.input = MR_WORDS, .pairs = MR_TEXT_KEYS, .combine = add};

void map(const struct mr_record* word) { mr_emit_text(word->text, word->length, 1); }

void reduce(const struct mr_key* word) {
  uint64_t total = 0;
  for (uint64_t count; mr_next(&count);) total += count;
  mr_output(total);
}
