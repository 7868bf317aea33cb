//===- Lowering.cpp - From nn to linalg -----------------------------------===//

#include "Nn.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

static LogicalResult lowerDense(nn::DenseOp op, PatternRewriter &rewriter) {
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  Value zeros = arith::ConstantOp::create(b, b.getZeroAttr(op.getType()));
  auto matmul = linalg::MatmulOp::create(
      b, ValueRange{op.getInput(), op.getWeights()}, zeros);
  // Knobs such as logos.fidelity stay with their layer.
  for (NamedAttribute knob : op->getDiscardableAttrs())
    matmul->setDiscardableAttr(knob.getName(), knob.getValue());

  AffineMap each = b.getMultiDimIdentityMap(2), column = each.getSubMap({1});
  auto activate = [](OpBuilder &b, Location loc, ValueRange elements) {
    Value zero = arith::ConstantOp::create(b, loc, b.getF32FloatAttr(0));
    Value sum = arith::AddFOp::create(b, loc, elements[0], elements[1]);
    Value clipped = arith::MaximumFOp::create(b, loc, sum, zero);
    linalg::YieldOp::create(b, loc, clipped);
  };
  rewriter.replaceOpWithNewOp<linalg::GenericOp>(
      op, op.getType(), ValueRange{matmul.getResult(0), op.getBias()}, zeros,
      ArrayRef({each, column, each}),
      SmallVector<utils::IteratorType>(2, utils::IteratorType::parallel),
      activate);
  return success();
}

namespace {
struct Lowering : PassWrapper<Lowering, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Lowering)

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, linalg::LinalgDialect>();
  }

  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add(lowerDense);
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};
} // namespace

std::unique_ptr<Pass> nn::createLoweringPass() {
  return std::make_unique<Lowering>();
}
