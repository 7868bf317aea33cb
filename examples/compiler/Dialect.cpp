//===- Dialect.cpp - A dialect of one op ----------------------------------===//

#include "Nn.h"

#include "mlir/IR/Builders.h"

#include "Nn/NnOpsDialect.cpp.inc"

#define GET_OP_CLASSES
#include "Nn/NnOps.cpp.inc"

void nn::NnDialect::initialize() { addOperations<DenseOp>(); }

mlir::LogicalResult nn::DenseOp::verify() {
  llvm::ArrayRef<int64_t> x = getInput().getType().getShape(),
                          w = getWeights().getType().getShape(),
                          y = getType().getShape();
  if (x[1] != w[0] || y[0] != x[0] || y[1] != w[1] ||
      getBias().getType().getDimSize(0) != w[1])
    return emitOpError("takes MxK, KxN and N, and gives MxN");
  return mlir::success();
}
