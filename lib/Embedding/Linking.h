//===- Linking.h - A compiled kernel in the host's module -----------------===//

#ifndef LOGOS_LIB_EMBEDDING_LINKING_H
#define LOGOS_LIB_EMBEDDING_LINKING_H

#include "mlir/IR/BuiltinOps.h"

namespace logos::embedding {

/// Moves all of `kernel`, which is in the LLVM dialect, to the end of `host`.
/// Its symbols become private, and are renamed. Returns a name that is still
/// free for the function that is to call it.
mlir::FailureOr<std::string> link(mlir::ModuleOp host, mlir::ModuleOp kernel);

} // namespace logos::embedding

#endif // LOGOS_LIB_EMBEDDING_LINKING_H
