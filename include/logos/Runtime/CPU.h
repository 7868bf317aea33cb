//===- CPU.h - What generated CPU code calls ------------------------------===//
//
// Every library that logos-compile writes carries this code, and a program that
// links several keeps one copy. So a function's contract never changes: a new
// one takes a new name. No name starts with `logos_`, as those of entries do.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_RUNTIME_CPU_H
#define LOGOS_RUNTIME_CPU_H

// NOLINTBEGIN(modernize-*): this header is C.

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Runs the chunks from `begin` to `end`. No two threads run with the same
/// `worker` at once.
typedef void (*LogosTask)(void *context, int64_t begin, int64_t end,
                          int64_t worker);

/// Runs chunks 0 to `chunks` of `task` on the caller and on up to `threads - 1`
/// threads of the pool, and returns when all are done. Workers are numbered
/// below `threads`. While the pool serves one caller, others run alone.
void logosShareWork(LogosTask task, void *context, int64_t chunks,
                    int64_t threads);

/// Whether this CPU and its system support a feature that some tier needs, by
/// LLVM's name for it.
int logosHasFeature(const char *name);

/// Returns zeros that start on a cache line and last until the code is
/// unloaded, or null.
void *logosReserveWeights(uint64_t bytes);

/// One tier's code in a library.
typedef struct LogosVariant {
  void *entry, *prepare;
  /// Packs the constant weights.
  void (*initialize)(void);
  const char *tier;
  /// The features that it needs, by LLVM's names, and the message of each
  /// status from 2 on. Both lists end in a null.
  const char *const *features, *const *assertions;
} LogosVariant;

typedef struct LogosLibrary {
  /// Slowest first.
  const LogosVariant *variants;
  int64_t count;
  /// The rest starts as zeros.
  const LogosVariant *chosen;
  int32_t state;
  char refusal[252];
} LogosLibrary;

/// Returns the variant to run, or null if there is none. The first call decides
/// for good, and initializes that variant.
const LogosVariant *logosChooseVariant(LogosLibrary *library);

/// The name of the chosen variant's tier, or null.
const char *logosNameTier(LogosLibrary *library);

/// What a status that one of the library's functions returned means.
const char *logosDescribeStatus(LogosLibrary *library, int status);

/// The `?` extents that must be equal, and run as one loop over blocks of rows.
typedef struct LogosBlockLoop {
  /// Ascending, from 1, or from 0 if a block must run when there are no rows.
  const int64_t *sizes;
  int64_t count;
  /// What a block costs besides its rows, in rows.
  int64_t overhead;
} LogosBlockLoop;

/// The extents of a row-major array of bytes. A negative one is the complement
/// of a loop's number.
typedef struct LogosBlockArray {
  const int64_t *digits;
  int64_t count;
} LogosBlockArray;

typedef struct LogosBlockNest {
  const LogosBlockLoop *loops;
  /// The inputs, then the outputs.
  const LogosBlockArray *arrays;
  /// -1 for an extent that nothing depends on.
  const int64_t *loopOfExtent;
  int64_t loopCount, arrayCount, inputCount, extentCount;
} LogosBlockNest;

typedef int (*LogosBlockCode)(void *const *arrays);

/// Covers the arrays with blocks, and returns the first status that is not 0.
/// `code` has a function for each choice of sizes, the last loop's changing
/// fastest. Returns -2 if extents are negative, too large or unequal in a loop.
int logosRunBlocks(const LogosBlockNest *nest, const LogosBlockCode *code,
                   void *const *arrays, const int64_t *extents);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*)

#endif // LOGOS_RUNTIME_CPU_H
