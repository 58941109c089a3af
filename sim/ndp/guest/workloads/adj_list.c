// Key 2n lists node n's successors, and key 2n + 1 its predecessors.
#include "mapreduce.h"

const struct mr_options mr_options = {.input = MR_EDGES, .pairs = MR_NUMBER_KEYS, .sort_values = true};

void map(const struct mr_record* edge) {
  mr_emit(2 * (uint64_t)edge->from, edge->to);
  mr_emit(2 * (uint64_t)edge->to + 1, edge->from);
}

void reduce(const struct mr_key* list) {
  for (uint64_t node; mr_next(&node);) mr_output(node);
}
