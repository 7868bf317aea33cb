//===- GuardTraps.cpp - Asserts what would raise a signal -----------------===//

#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

namespace logos {
#define GEN_PASS_DEF_GUARDTRAPSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

static void guardDivision(Operation *op, bool isSigned) {
  Value dividend = op->getOperand(0);
  Value divisor = op->getOperand(1);
  APInt known;
  if (matchPattern(divisor, m_ConstantInt(&known)) && !known.isZero() &&
      !(isSigned && known.isAllOnes()))
    return;

  ImplicitLocOpBuilder b(op->getLoc(), op);
  Type element = getElementTypeOrSelf(divisor);
  unsigned width = element.isIndex() ? IndexType::kInternalStorageBitWidth
                                     : element.getIntOrFloatBitWidth();
  auto differs = [&](Value value, const APInt &constant) -> Value {
    return arith::CmpIOp::create(
        b, arith::CmpIPredicate::ne, value,
        createScalarOrSplatConstant(b, b.getLoc(), value.getType(), constant));
  };
  auto require = [&](Value condition, StringRef message) {
    if (auto type = dyn_cast<VectorType>(condition.getType())) {
      Value flat = b.createOrFold<vector::ShapeCastOp>(
          VectorType::get(type.getNumElements(), b.getI1Type()), condition);
      condition =
          vector::ReductionOp::create(b, vector::CombiningKind::AND, flat);
    }
    cf::AssertOp::create(b, condition, message);
  };

  require(differs(divisor, APInt::getZero(width)), "integer division by zero");
  if (!isSigned)
    return;
  Value safeDividend = differs(dividend, APInt::getSignedMinValue(width));
  Value safeDivisor = differs(divisor, APInt::getAllOnes(width));
  require(arith::OrIOp::create(b, safeDividend, safeDivisor),
          "integer division overflows");
}

/// A size that wrapped around would allocate too little, not fail.
static LogicalResult guardSize(memref::AllocOp alloc) {
  uint64_t known = countElements(alloc.getType().getShape());
  if (known > kMaxAddressable)
    return alloc.emitError() << alloc.getType() << " is too large to address";
  if (alloc.getDynamicSizes().empty())
    return success();

  // A product of floats cannot wrap, and a negative extent counts as huge.
  ImplicitLocOpBuilder b(alloc.getLoc(), alloc);
  auto constant = [&](uint64_t value) -> Value {
    return arith::ConstantOp::create(b, b.getF64FloatAttr(double(value)));
  };
  Value count = constant(known);
  for (Value extent : alloc.getDynamicSizes()) {
    Value whole = arith::IndexCastOp::create(b, b.getI64Type(), extent);
    count = arith::MulFOp::create(
        b, count, arith::UIToFPOp::create(b, b.getF64Type(), whole));
  }
  Value fits = arith::CmpFOp::create(b, arith::CmpFPredicate::OLE, count,
                                     constant(kMaxAddressable));
  cf::AssertOp::create(b, fits,
                       "an extent is negative, or too large to address");
  return success();
}

static LogicalResult guard(Operation *op, bool isKernel) {
  bool isSigned = isa<arith::DivSIOp, arith::RemSIOp, arith::CeilDivSIOp,
                      arith::FloorDivSIOp>(op);
  if (isSigned || isa<arith::DivUIOp, arith::RemUIOp, arith::CeilDivUIOp>(op)) {
    if (failed(requireLowered(op)))
      return failure();
    guardDivision(op, isSigned);
  }
  if (auto alloc = dyn_cast<memref::AllocOp>(op))
    return guardSize(alloc);
  // The verifier has checked a subview that has only static operands.
  if (!isKernel && (isa<memref::LoadOp, memref::StoreOp>(op) ||
                    (isa<memref::SubViewOp>(op) && op->getNumOperands() > 1)))
    assertAtRunTime(op);
  return success();
}

namespace {
struct GuardTraps : logos::impl::GuardTrapsPassBase<GuardTraps> {
  void runOnOperation() override {
    getOperation().walk([&](Operation *op) {
      if (failed(guard(op, getOperation().getNoInline())))
        signalPassFailure();
    });
  }
};
} // namespace
