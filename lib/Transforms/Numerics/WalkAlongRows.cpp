//===- WalkAlongRows.cpp - A reduction's loops in the order of memory -----===//

#include "logos/Transforms/RoundingNoise.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"

using namespace mlir;

void logos::walkAlongRows(linalg::LinalgOp op) {
  if (op.getNumReductionLoops() == 0 || op.getNumDpsInits() == 0)
    return;
  AffineMap result = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  if (result.getNumResults() == 0 || !result.isProjectedPermutation())
    return;
  for (OpOperand &init : op.getDpsInitsMutable())
    if (op.getMatchingIndexingMap(&init) != result)
      return;
  unsigned row = result.getDimPosition(result.getNumResults() - 1);
  for (AffineMap map : op.getIndexingMapsArray())
    for (unsigned i = 0; i + 1 < map.getNumResults(); ++i)
      if (map.getResult(i).isFunctionOfDim(row))
        return;

  IRRewriter rewriter(op);
  FailureOr<linalg::GenericOp> generic =
      isa<linalg::GenericOp>(*op) ? cast<linalg::GenericOp>(*op)
                                  : linalg::generalizeNamedOp(rewriter, op);
  if (failed(generic))
    return;
  auto order = llvm::to_vector(llvm::seq(generic->getNumLoops()));
  std::rotate(&order[row], &order[row] + 1, order.end());
  (void)linalg::interchangeGenericOp(rewriter, *generic, order);
}
