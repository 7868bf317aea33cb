// Generates token ids greedily, with a decoder's library and nothing else.
// docs/decoders.md shows how to build it.
//
//   generate COUNT END ID...
//
// It reads the prompt's ids, and prints up to COUNT more, stopping at END.

#include "decoder.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { kStepTokens = 128, kVocabulary = LOGOS_DECODER_OUTPUT0_DIM1 };

typedef struct {
  float *keys, *values;
  /// To forget tokens, lower it.
  int64_t length;
} Sequence;

static void fail(const char *message, const char *detail) {
  fprintf(stderr, "error: %s%s\n", message, detail);
  exit(1);
}

static void *allocate(size_t bytes) {
  void *memory = calloc(1, bytes);
  if (!memory)
    fail("out of memory", "");
  return memory;
}

static int64_t readNumber(const char *text) {
  char *end = NULL;
  int64_t number = strtoll(text, &end, 10);
  if (end == text || *end)
    fail("not a number: ", text);
  return number;
}

/// Appends `count` ids, and returns the likeliest one to follow.
static int64_t feed(Sequence *sequence, const int64_t *ids, int64_t count) {
  static float logits[kVocabulary];
  while (count > 0) {
    int64_t part = count < kStepTokens ? count : kStepTokens, last = part - 1;
    // Only the last part needs a row of logits.
    int status = logos_decoder(ids, &last, &sequence->length, sequence->keys,
                               sequence->values, logits, part, part == count);
    if (status != 0)
      fail(logos_decoder_error(status), "");
    sequence->length += part;
    ids += part;
    count -= part;
  }
  int64_t best = 0;
  for (int64_t id = 1; id < kVocabulary; ++id)
    best = logits[id] > logits[best] ? id : best;
  return best;
}

int main(int argc, char **argv) {
  if (argc < 4)
    fail("usage: generate COUNT END ID...", "");
  int64_t count = readNumber(argv[1]), end = readNumber(argv[2]);
  int64_t length = argc - 3, *ids = allocate(length * sizeof(*ids));
  for (int64_t i = 0; i < length; ++i)
    ids[i] = readNumber(argv[3 + i]);

  Sequence sequence = {allocate(LOGOS_DECODER_STATE3_BYTES),
                       allocate(LOGOS_DECODER_STATE4_BYTES), 0};
  for (; count > 0; --count, length = 1) {
    ids[0] = feed(&sequence, ids, length);
    if (ids[0] == end)
      break;
    printf("%" PRId64 " ", ids[0]);
    fflush(stdout);
  }
  putchar('\n');
  free(sequence.keys);
  free(sequence.values);
  free(ids);
  return 0;
}
