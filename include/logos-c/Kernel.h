//===- Kernel.h - Compiles and runs a program from C ----------------------===//
//
// This header needs none of MLIR's.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_C_KERNEL_H
#define LOGOS_C_KERNEL_H

#include "logos-c/Support.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-*): this header is C.

/// How to compile. Where a function takes these, null means the defaults.
typedef struct LogosOptions LogosOptions;

/// The caller owns the result.
LOGOS_CAPI LogosOptions *logosOptionsCreate(void);
LOGOS_CAPI void logosOptionsDestroy(LogosOptions *options);
/// Sets "target" or a knob, spelled as for logos-run: "tier" to "avx2". A bad
/// name or value is reported by the compilation.
LOGOS_CAPI void logosOptionsSet(LogosOptions *options, const char *name,
                                const char *value);
/// Chooses the function to compile, if several are public.
LOGOS_CAPI void logosOptionsSetEntry(LogosOptions *options, const char *name);
/// Makes an argument stationary, as its attribute `logos.stationary` does.
LOGOS_CAPI void logosOptionsAddStationary(LogosOptions *options,
                                          unsigned position);
/// Gives the next `?` of the arguments its number. A lone one serves them all.
LOGOS_CAPI void logosOptionsAddExtent(LogosOptions *options, int64_t extent);

/// A program, compiled and loaded.
typedef struct LogosKernel LogosKernel;

/// Compiles `size` bytes of MLIR text or bytecode. The caller owns the result.
/// Several threads may compile at once.
LOGOS_FALLIBLE LogosError *logosKernelCompile(const char *source, size_t size,
                                              const LogosOptions *options,
                                              LogosKernel **result);
LOGOS_CAPI void logosKernelDestroy(LogosKernel *kernel);

/// A dense, row-major argument or result.
typedef struct LogosArrayType {
  /// As MLIR spells it, such as "bf16".
  const char *element;
  size_t rank;
  const int64_t *shape;
  uint64_t bytes;
  /// Whether it is an argument that the program may write: a memref, or state.
  bool writable;
  /// Whether it is an argument that `logosKernelPrepare` takes.
  bool stationary;
} LogosArrayType;

LOGOS_CAPI size_t logosKernelGetNumArguments(const LogosKernel *kernel);
LOGOS_CAPI size_t logosKernelGetNumResults(const LogosKernel *kernel);
/// These return null if there is no such position.
LOGOS_CAPI const LogosArrayType *
logosKernelGetArgument(const LogosKernel *kernel, size_t position);
LOGOS_CAPI const LogosArrayType *logosKernelGetResult(const LogosKernel *kernel,
                                                      size_t position);
/// What `logos-run --explain` prints.
LOGOS_CAPI const char *logosKernelExplain(const LogosKernel *kernel);

/// Takes a pointer for every argument, and packs or copies the stationary ones,
/// which the caller may then free. The others may be null. Call it before the
/// first run and whenever they change, but never during a run.
LOGOS_FALLIBLE LogosError *logosKernelPrepare(LogosKernel *kernel,
                                              const void *const *arguments,
                                              size_t numArguments);

/// Takes a pointer for every argument and result, aligned to its element.
/// Those of stationary arguments are ignored. No result may overlap another
/// array. Several threads may run one kernel at once.
LOGOS_FALLIBLE LogosError *
logosKernelRun(const LogosKernel *kernel, const void *const *arguments,
               size_t numArguments, void *const *results, size_t numResults);

// NOLINTEND(modernize-*)

#ifdef __cplusplus
}
#endif

#endif // LOGOS_C_KERNEL_H
