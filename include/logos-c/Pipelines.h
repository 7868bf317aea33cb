//===- Pipelines.h - Lowers a module of the caller's ----------------------===//

#ifndef LOGOS_C_PIPELINES_H
#define LOGOS_C_PIPELINES_H

#include "logos-c/Kernel.h"

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Runs passes and pipelines on `module`, in place. `pipeline` lists them as in
/// "convert-linalg-to-logos" or "logos-to-cpu{tier=avx2 threads=2}". Errors go
/// into the result, and remarks to the context's handlers. The module stays the
/// caller's; after an error it may be partly lowered.
LOGOS_FALLIBLE LogosError *logosRunPipeline(MlirModule module,
                                            const char *pipeline);

/// Runs `--logos-kernels-to-cpu` on `module`: replaces the ops that carry the
/// attribute `only` by calls of private kernels. If `only` is null, it takes
/// every op that has a kernel. Of `options`, which may be null, it reads the
/// threads and the CPU's knobs.
LOGOS_FALLIBLE LogosError *logosKernelsToCpu(MlirModule module,
                                             const char *only,
                                             const LogosOptions *options);

/// `logosKernelCompile` on a copy of `module`. The kernel needs neither the
/// module nor its context afterwards.
LOGOS_FALLIBLE LogosError *logosKernelCompileModule(MlirModule module,
                                                    const LogosOptions *options,
                                                    LogosKernel **result);

#ifdef __cplusplus
}
#endif

#endif // LOGOS_C_PIPELINES_H
