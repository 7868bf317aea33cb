//===- Foreign.h - Programs that are not in Logos's own dialects ----------===//

#ifndef LOGOS_LIB_DRIVER_FOREIGN_H
#define LOGOS_LIB_DRIVER_FOREIGN_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace logos {

/// Adds to the error from reading `source` what to do with it, if it is in a
/// known format or dialect. A file that is not MLIR gets only that advice.
llvm::Error adviseOnForeign(llvm::Error error, llvm::MemoryBufferRef source);

/// Rewrites the TOSA ops of the module, if it has any, as linalg.
mlir::LogicalResult lowerTosa(mlir::ModuleOp module);

} // namespace logos

#endif // LOGOS_LIB_DRIVER_FOREIGN_H
