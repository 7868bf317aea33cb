//===- LowerMath.cpp - Inline vector math, and libm for the rest ----------===//

#include "MathApproximations.h"
#include "logos/Transforms/ABI.h"
#include "logos/Transforms/Passes.h"

#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/DialectConversion.h"

namespace logos {
#define GEN_PASS_DEF_LOWERMATHPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// Without a fused multiply-add, each step of a polynomial would call libm.
static bool canApproximate(Operation *op) {
  auto type = dyn_cast<VectorType>(op->getResult(0).getType());
  return type && type.getElementType().isF32() && abi::hasFusedMultiplyAdd(op);
}

template <typename Op, Value (*Build)(LaneBuilder &, Value)>
static LogicalResult expand(Op op, PatternRewriter &rewriter) {
  LaneBuilder b(op);
  b.setListener(rewriter.getListener());
  rewriter.replaceOp(op, Build(b, op.getOperand()));
  return success();
}

static LogicalResult approximateVectors(ModuleOp module) {
  MLIRContext *context = module.getContext();
  RewritePatternSet patterns(context);
  patterns.add(expand<math::ExpOp, buildExp>);
  patterns.add(expand<math::Exp2Op, buildExp2>);
  patterns.add(expand<math::LogOp, buildLog>);
  patterns.add(expand<math::Log2Op, buildLog2>);
  patterns.add(expand<math::ErfOp, buildErf>);
  populatePolynomialApproximateTanhPattern(patterns);

  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  target.addDynamicallyLegalOp<math::ExpOp, math::Exp2Op, math::LogOp,
                               math::Log2Op, math::ErfOp, math::TanhOp>(
      [](Operation *op) { return !canApproximate(op); });
  return applyPartialConversion(module, target, std::move(patterns));
}

template <typename Op, llvm::FPClassTest Class>
static LogicalResult testClass(Op op, PatternRewriter &rewriter) {
  rewriter.replaceOpWithNewOp<LLVM::IsFPClass>(op, op.getType(),
                                               op.getOperand(), Class);
  return success();
}

/// Upstream's expansion swaps the two bounds.
static LogicalResult expandClamp(math::ClampFOp op, PatternRewriter &rewriter) {
  Value capped = arith::MinimumFOp::create(rewriter, op.getLoc(), op.getValue(),
                                           op.getMax());
  rewriter.replaceOpWithNewOp<arith::MaximumFOp>(op, capped, op.getMin());
  return success();
}

/// Lowers what has no LLVM intrinsic. Upstream would write expm1 and log1p in
/// terms of exp and log, which loses all accuracy near zero.
static LogicalResult callLibm(ModuleOp module) {
  MLIRContext *context = module.getContext();
  RewritePatternSet patterns(context);
  populateMathToLibmConversionPatterns(patterns);
  patterns.add(expandClamp);
  patterns.add(testClass<math::IsInfOp, llvm::fcInf>);
  patterns.add(testClass<math::IsNormalOp, llvm::fcNormal>);

  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  target.addIllegalOp<math::AcoshOp, math::AsinhOp, math::AtanhOp, math::CbrtOp,
                      math::ClampFOp, math::ErfOp, math::ErfcOp, math::ExpM1Op,
                      math::IsInfOp, math::IsNormalOp, math::Log1pOp>();
  return applyPartialConversion(module, target, std::move(patterns));
}

namespace {
struct LowerMath : logos::impl::LowerMathPassBase<LowerMath> {
  using Base::Base;

  void runOnOperation() override {
    if ((approximate && failed(approximateVectors(getOperation()))) ||
        failed(callLibm(getOperation())))
      signalPassFailure();
  }
};
} // namespace
