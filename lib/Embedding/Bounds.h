//===- Bounds.h - Bounds for the host's dynamic extents -------------------===//

#ifndef LOGOS_LIB_EMBEDDING_BOUNDS_H
#define LOGOS_LIB_EMBEDDING_BOUNDS_H

#include "mlir/IR/PatternMatch.h"

namespace logos::embedding {

/// The most that each `?` of `value` can be, if that is known and no more than
/// a tile might have.
std::optional<llvm::SmallVector<int64_t>> findBounds(mlir::Value value);

/// The extent that `boundByTiling` gives the dynamic loops of `op`; or none if
/// tiles could change what it computes.
std::optional<int64_t> chooseTile(mlir::Operation *op);

/// Cuts a linalg op that has a `?` with no known bound into a loop over tiles.
/// Returns the op of one tile, or `op` if it needs or allows none.
mlir::FailureOr<mlir::Operation *> boundByTiling(mlir::RewriterBase &rewriter,
                                                 mlir::Operation *op);

} // namespace logos::embedding

#endif // LOGOS_LIB_EMBEDDING_BOUNDS_H
