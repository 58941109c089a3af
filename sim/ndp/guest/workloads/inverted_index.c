// Places are offsets into all the documents together. The simulator names the document as it writes output.tsv.
#include "mapreduce.h"

const struct mr_options mr_options = {.input = MR_WORDS, .pairs = MR_TEXT_KEYS};

void map(const struct mr_record* word) { mr_emit_text(word->text, word->length, word->offset); }

void reduce(const struct mr_key* word) {
  for (uint64_t place; mr_next(&place);) mr_output(place);
}
