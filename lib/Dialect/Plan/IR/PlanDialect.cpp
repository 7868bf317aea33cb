//===- PlanDialect.cpp - The dialect, and the types that nests take -------===//

#include "logos/Dialect/Plan/IR/PlanOps.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;

#include "logos/Dialect/Plan/IR/PlanDialect.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "logos/Dialect/Plan/IR/PlanAttrs.cpp.inc"
#define GET_OP_CLASSES
#include "logos/Dialect/Plan/IR/PlanOps.cpp.inc"

void plan::PlanDialect::initialize() {
  addAttributes<AccessAttr>();
  addOperations<
#define GET_OP_LIST
#include "logos/Dialect/Plan/IR/PlanOps.cpp.inc"
      >();
}

bool plan::isStorable(Type type) {
  return isElementType(type) || type.isSignlessInteger(64) || type.isF64();
}

Type plan::getWorkingType(Type type) {
  return isElementType(type) ? getAccumulatorType(type) : type;
}

bool plan::mayBeInMap(Operation *op) {
  if (auto extract = dyn_cast<tensor::ExtractOp>(op))
    return isStorable(extract.getType()) &&
           !extract.getType().isUnsignedInteger();
  auto isScalar = [](Type type) { return type.isIntOrIndexOrFloat(); };
  return isa<cf::AssertOp>(op) ||
         (isa_and_present<arith::ArithDialect, math::MathDialect>(
              op->getDialect()) &&
          llvm::all_of(op->getOperandTypes(), isScalar) &&
          llvm::all_of(op->getResultTypes(), isScalar));
}

int64_t plan::countPacked(Type stored, Type tensor) {
  return getElementTypeOrSelf(tensor).getIntOrFloatBitWidth() /
         stored.getIntOrFloatBitWidth();
}
