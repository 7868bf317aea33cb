//===- Dialects.h - Logos's dialects, in MLIR's C API ---------------------===//

#ifndef LOGOS_C_DIALECTS_H
#define LOGOS_C_DIALECTS_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-*): this header is C.

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Logos, logos);
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Smem, smem);
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Tensix, tensix);

/// Adds those, and the upstream dialects that the pipelines need, to
/// `registry`. Also makes Logos's passes and pipelines known by name, for
/// `mlirParsePassPipeline`.
MLIR_CAPI_EXPORTED void logosRegisterAll(MlirDialectRegistry registry);

// NOLINTEND(modernize-*)

#ifdef __cplusplus
}
#endif

#endif // LOGOS_C_DIALECTS_H
