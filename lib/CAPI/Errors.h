//===- Errors.h - C++ errors and diagnostics, for a C caller --------------===//

#ifndef LOGOS_LIB_CAPI_ERRORS_H
#define LOGOS_LIB_CAPI_ERRORS_H

#include "logos-c/Support.h"

#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/Error.h"

namespace logos::capi {

/// Null for success.
LogosError *toC(llvm::Error error);

/// Runs `action`, and returns the errors that it emits if it fails.
LogosError *catchErrors(mlir::MLIRContext *context,
                        llvm::function_ref<mlir::LogicalResult()> action);

} // namespace logos::capi

#endif // LOGOS_LIB_CAPI_ERRORS_H
