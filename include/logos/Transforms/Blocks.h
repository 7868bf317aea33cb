//===- Blocks.h - Runs a `?` as a loop over static blocks -----------------===//
//
// Call the elements at one index of a `?` a row. If each row of the results
// follows from the same row of the arguments alone, the program may run on any
// stretch of rows, so a few static sizes serve every extent.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TRANSFORMS_BLOCKS_H
#define LOGOS_TRANSFORMS_BLOCKS_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace logos {

/// The `?` of the arguments that must be equal, and so run as one loop.
struct BlockLoop {
  /// Where its first `?` is.
  unsigned argument = 0, dimension = 0;
  /// The time of a row, in multiply-adds.
  double work = 0;
  /// The rows of M that a row makes in the largest contraction that reuses an
  /// operand for all rows, or 0 if there is none.
  int64_t reuse = 0;
  /// Those of its blocks, ascending. They include 0 if the results are not all
  /// empty when there are no rows.
  llvm::SmallVector<int64_t> sizes;
  /// What a block costs besides its rows, in rows.
  int64_t overhead = 0;
};

struct BlockNest {
  llvm::SmallVector<BlockLoop> loops;
  /// The loop of each `?`, or -1 if its argument is not used.
  llvm::SmallVector<int64_t> loopOfExtent;
  /// Each argument, then each result, as a row-major array of bytes. An extent
  /// that is negative is the complement of a loop's number. The last is not.
  llvm::SmallVector<llvm::SmallVector<int64_t>> layouts;
  /// A function for each choice of sizes, the last loop's changing fastest.
  llvm::SmallVector<std::string> functions;
};

/// Finds the loops and the layouts. Reports a `?` whose rows it cannot show to
/// be independent. Calls must have been inlined.
mlir::FailureOr<BlockNest> findBlockNest(mlir::func::FuncOp function);

/// Does that, chooses the sizes, and replaces `function` by static copies that
/// are marked `logos.block`.
mlir::FailureOr<BlockNest> splitIntoBlocks(mlir::func::FuncOp function);

/// Starts an error about a `?` of an argument, which a library cannot have.
mlir::InFlightDiagnostic refuseExtent(mlir::func::FuncOp function,
                                      unsigned argument, unsigned dimension);

} // namespace logos

#endif // LOGOS_TRANSFORMS_BLOCKS_H
