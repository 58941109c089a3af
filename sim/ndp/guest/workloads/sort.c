#include "mapreduce.h"

const struct mr_options mr_options = {
    .input = MR_NUMBERS, .pairs = MR_KEYS_ONLY, .key_format = MR_HIDDEN, .partition_by_range = true};

void map(const struct mr_record* record) { mr_emit(record->number, 0); }

void reduce(const struct mr_key* key) {
  for (uint64_t one; mr_next(&one);) mr_output(key->number);
}
