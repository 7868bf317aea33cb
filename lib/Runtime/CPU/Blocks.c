//===- Blocks.c - Runs a library's static blocks over any extents ---------===//
//
// A block whose rows are contiguous runs in place. Any other is copied.
//
//===----------------------------------------------------------------------===//

#include "Linux.h"

#include "logos/Runtime/CPU.h"

#include <stdbool.h>

enum { kBadExtents = -2, kOutOfMemory = 1 };

/// Where one loop stands. Its block has `size` rows, of which `used` are real.
typedef struct {
  int64_t extent, first, size, used;
} Stretch;

typedef struct {
  char *bytes;
  int64_t capacity;
} Scratch;

typedef struct {
  const LogosBlockNest *nest;
  const LogosBlockCode *code;
  void *const *arrays;
  Stretch *stretches;
  Scratch *scratch;
} Run;

static Stretch getStretch(const Run *run, int64_t digit) {
  return digit < 0 ? run->stretches[~digit] : (Stretch){digit, 0, digit, digit};
}

/// The part of an array that a block takes, in bytes.
typedef struct {
  int64_t offset, size, whole;
  bool isContiguous;
} Part;

static Part findPart(const Run *run, const int64_t *digits, int64_t count) {
  Part part = {0, 1, 1, true};
  while (count-- > 0) {
    Stretch stretch = getStretch(run, digits[count]);
    if (stretch.used < stretch.size ||
        (stretch.size > 1 && part.size < part.whole))
      part.isContiguous = false;
    part.offset += stretch.first * part.whole;
    part.size *= stretch.size;
    part.whole *= stretch.extent;
  }
  return part;
}

/// Copies in or out. A block that is too long repeats its last real row, on
/// which no assertion fails that would not anyway.
static void copyPart(const Run *run, const int64_t *digits, int64_t count,
                     char *array, char *block, bool out) {
  Stretch stretch = getStretch(run, *digits);
  Part row = findPart(run, digits + 1, count - 1);
  if (row.isContiguous && row.size == row.whole)
    memcpy(out ? array : block, out ? block : array, stretch.used * row.size);
  else
    for (int64_t i = 0; i < stretch.used; ++i)
      copyPart(run, digits + 1, count - 1, array + i * row.whole,
               block + i * row.size, out);
  for (int64_t i = stretch.used; !out && i < stretch.size; ++i)
    memcpy(block + i * row.size, block + (i - 1) * row.size, row.size);
}

static int runBlock(const Run *run, LogosBlockCode code) {
  const LogosBlockNest *nest = run->nest;
  void *blocks[nest->arrayCount];
  char *parts[nest->arrayCount];
  for (int64_t i = 0; i < nest->arrayCount; ++i) {
    const LogosBlockArray *array = &nest->arrays[i];
    Part part = findPart(run, array->digits, array->count);
    blocks[i] = parts[i] = (char *)run->arrays[i] + part.offset;
    if (part.isContiguous || part.size == 0)
      continue;
    Scratch *scratch = &run->scratch[i];
    if (scratch->capacity < part.size) {
      free(scratch->bytes);
      *scratch = (Scratch){malloc(part.size), part.size};
    }
    if (!(blocks[i] = scratch->bytes))
      return kOutOfMemory;
    if (i < nest->inputCount)
      copyPart(run, array->digits, array->count, parts[i], blocks[i], false);
  }
  int status = code(blocks);
  for (int64_t i = nest->inputCount; i < nest->arrayCount && !status; ++i)
    if (blocks[i] != parts[i])
      copyPart(run, nest->arrays[i].digits, nest->arrays[i].count, parts[i],
               blocks[i], true);
  return status;
}

/// The largest size that `rows` fill, or the next if one block of that costs
/// less than all the smaller ones that they would take.
static int64_t chooseSize(const LogosBlockLoop *loop, int64_t rows) {
  int64_t choice = loop->count - 1;
  if (loop->sizes[choice] <= rows)
    return choice;
  while (loop->sizes[choice] > rows)
    --choice;
  int64_t cost = rows;
  for (int64_t i = choice; rows > 0; rows %= loop->sizes[i--])
    cost += rows / loop->sizes[i] * loop->overhead;
  return choice + (loop->sizes[choice + 1] + loop->overhead < cost);
}

/// `number` is that of the outer loops' sizes among the blocks.
static int runLoop(const Run *run, int64_t depth, int64_t number) {
  if (depth == run->nest->loopCount)
    return runBlock(run, run->code[number]);
  const LogosBlockLoop *loop = &run->nest->loops[depth];
  Stretch *stretch = &run->stretches[depth];
  int64_t extent = stretch->extent;
  if (extent == 0 && loop->sizes[0] != 0)
    return 0;
  int64_t done = 0;
  do {
    int64_t choice = chooseSize(loop, extent - done);
    int64_t size = loop->sizes[choice], used = size < extent ? size : extent;
    // A last block that is too long starts early, and repeats some rows.
    int64_t first = used <= extent - done ? done : extent - used;
    *stretch = (Stretch){extent, first, size, used};
    int status = runLoop(run, depth + 1, number * loop->count + choice);
    if (status)
      return status;
    done = first + used;
  } while (done < extent);
  return 0;
}

static bool fitsMemory(const Run *run, const LogosBlockArray *array) {
  int64_t bytes = 1;
  for (int64_t i = 0; i < array->count; ++i) {
    int64_t extent = getStretch(run, array->digits[i]).extent;
    if (__builtin_mul_overflow(bytes, extent ? extent : 1, &bytes))
      return false;
  }
  return true;
}

int logosRunBlocks(const LogosBlockNest *nest, const LogosBlockCode *code,
                   void *const *arrays, const int64_t *extents) {
  Stretch stretches[nest->loopCount + 1];
  Scratch scratch[nest->arrayCount];
  Run run = {nest, code, arrays, stretches, scratch};
  for (int64_t i = 0; i < nest->loopCount; ++i)
    stretches[i].extent = -1;
  for (int64_t i = 0; i < nest->extentCount; ++i) {
    int64_t loop = nest->loopOfExtent[i];
    if (extents[i] < 0)
      return kBadExtents;
    if (loop < 0)
      continue;
    if (stretches[loop].extent >= 0 && stretches[loop].extent != extents[i])
      return kBadExtents;
    stretches[loop].extent = extents[i];
  }
  for (int64_t i = 0; i < nest->arrayCount; ++i) {
    if (!fitsMemory(&run, &nest->arrays[i]))
      return kBadExtents;
    scratch[i] = (Scratch){NULL, 0};
  }
  int status = runLoop(&run, 0, 0);
  for (int64_t i = 0; i < nest->arrayCount; ++i)
    free(scratch[i].bytes);
  return status;
}
