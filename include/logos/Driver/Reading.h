//===- Reading.h - Keeps from MLIR's readers what they do not survive -----===//

#ifndef LOGOS_DRIVER_READING_H
#define LOGOS_DRIVER_READING_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace logos {

/// Fails at the first bracket of `text` that is nested too deep.
llvm::Error checkBrackets(llvm::MemoryBufferRef text);

/// Reads and verifies text or bytecode in a child process. Fails with the
/// diagnostics if that fails, crashes or hangs, or if anything is nested too
/// deep. Text must end in a null.
llvm::Error checkReadable(llvm::MemoryBufferRef source,
                          mlir::MLIRContext &context);

} // namespace logos

#endif // LOGOS_DRIVER_READING_H
