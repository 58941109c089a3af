// Replaces every default: fields between commas and lines go to the reducer of their length, last in byte order first,
// with the latest offset of each. With -DBALLAST it is too big for a scratchpad.
#include "mapreduce.h"

namespace {

// Variables with a constructor and with pointers, which must be loaded on every core.
struct Scale {
  Scale() { factor = 10; }
  volatile uint64_t factor;
} scale;
const char* volatile renamed[] = {"one", "two"};

#ifdef BALLAST
volatile char ballast[100000];
#else
constexpr char ballast[] = {0};
#endif

}  // namespace

const struct mr_options mr_options = {
    .input = MR_LINES,
    .pairs = MR_TEXT_KEYS,
    .split = [](char byte) { return byte == ',' || byte == '\n'; },
    .partition = [](const mr_key* key, uint32_t reducers) -> uint32_t { return key->length % reducers; },
    .compare =
        [](const mr_key* a, const mr_key* b) {
          return a->length != b->length ? (a->length < b->length ? -1 : 1) : memcmp(b->text, a->text, a->length);
        },
    .combine = [](uint64_t a, uint64_t b) { return a > b ? a : b; },
};

void map(const mr_record* field) {
  if (field->length == 1 && (field->text[0] == '1' || field->text[0] == '2')) {
    return mr_emit_text(renamed[field->text[0] - '1'], 3, field->offset);
  }
  mr_emit_text(field->text, field->length, field->offset + ballast[field->offset % sizeof ballast]);
}

void reduce(const mr_key*) {
  uint64_t latest = 0;
  for (uint64_t offset; mr_next(&offset);) latest = offset > latest ? offset : latest;
  mr_output(latest * scale.factor);
}
