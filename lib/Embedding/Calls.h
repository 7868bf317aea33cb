//===- Calls.h - The host's side of a kernel ------------------------------===//

#ifndef LOGOS_LIB_EMBEDDING_CALLS_H
#define LOGOS_LIB_EMBEDDING_CALLS_H

#include "Outline.h"

namespace logos::embedding {

/// Adds the module of `outline`, which is in the LLVM dialect by now, to that
/// of `last`. Then calls it before `last`, and gives the users of its outputs
/// the results.
mlir::FailureOr<mlir::func::CallOp> linkAndCall(mlir::RewriterBase &rewriter,
                                                Outline &outline,
                                                mlir::Operation *last);

/// The dialects of the ops that it makes.
void getCallDialects(mlir::DialectRegistry &registry);

} // namespace logos::embedding

#endif // LOGOS_LIB_EMBEDDING_CALLS_H
