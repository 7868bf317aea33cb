//===- WidenAccumulators.cpp - Sums of narrow floats in f32 ---------------===//

#include "Sums.h"
#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

namespace logos {
#define GEN_PASS_DEF_WIDENACCUMULATORSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

static Operation *matchNarrowSum(linalg::LinalgOp op, OpOperand &init) {
  Operation *sum = matchSum(op, init);
  bool narrow = sum && sum->getResult(0).getType().getIntOrFloatBitWidth() < 32;
  return narrow ? sum : nullptr;
}

/// Casts each element of `from` into `to`. Returns the tensor, or the buffer.
template <typename CastOp>
static Value castInto(OpBuilder &b, Location loc, Value from, Value to) {
  auto type = cast<ShapedType>(to.getType());
  auto generic = linalg::GenericOp::create(
      b, loc, isa<TensorType>(type) ? TypeRange(ValueRange(to)) : TypeRange(),
      from, to,
      SmallVector<AffineMap>(2, b.getMultiDimIdentityMap(type.getRank())),
      SmallVector<utils::IteratorType>(type.getRank(),
                                       utils::IteratorType::parallel),
      [&](OpBuilder &body, Location, ValueRange args) {
        Value result =
            CastOp::create(body, loc, type.getElementType(), args[0]);
        linalg::YieldOp::create(body, loc, result);
      });
  return isa<TensorType>(type) ? generic.getResult(0) : to;
}

/// A new tensor or buffer with the shape of `model`.
static Value allocateLike(OpBuilder &b, Location loc, Value model,
                          Type element) {
  if (isa<TensorType>(model.getType()))
    return tensor::EmptyOp::create(b, loc, tensor::getMixedSizes(b, loc, model),
                                   element);
  return memref::AllocOp::create(b, loc, memref::getMixedSizes(b, loc, model),
                                 element);
}

/// Makes the scalar `op` compute in f32.
static void widenScalar(Operation *op) {
  OpBuilder b(op);
  for (OpOperand &operand : op->getOpOperands())
    if (!operand.get().getType().isF32())
      operand.set(arith::ExtFOp::create(b, op->getLoc(), b.getF32Type(),
                                        operand.get()));
  op->getResult(0).setType(b.getF32Type());
}

static void widenInit(linalg::GenericOp op, OpOperand &init, Operation *sum) {
  OpBuilder b(op);
  Location loc = op.getLoc();
  Value narrow = init.get();
  init.set(castInto<arith::ExtFOp>(
      b, loc, narrow, allocateLike(b, loc, narrow, b.getF32Type())));
  op.getMatchingBlockArgument(&init).setType(b.getF32Type());

  for (OpOperand &term : sum->getOpOperands()) {
    auto product = term.get().getDefiningOp<arith::MulFOp>();
    if (!product || product->getBlock() != sum->getBlock() ||
        isa<math::FmaOp>(sum))
      continue;
    // Its other users see it rounded.
    Operation *own =
        product->hasOneUse() ? product : OpBuilder(sum).clone(*product);
    term.set(own->getResult(0));
    widenScalar(own);
  }
  widenScalar(sum);

  b.setInsertionPointAfter(op);
  if (!isa<TensorType>(narrow.getType())) {
    castInto<arith::TruncFOp>(b, loc, init.get(), narrow);
    return;
  }
  OpResult result = op.getTiedOpResult(&init);
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(result.getUses()));
  result.setType(init.get().getType());
  Value rounded = castInto<arith::TruncFOp>(
      b, loc, result,
      allocateLike(b, loc, result, getElementTypeOrSelf(narrow)));
  for (OpOperand *use : uses)
    use->set(rounded);
}

static void widen(linalg::LinalgOp op) {
  if (llvm::none_of(op.getDpsInitsMutable(),
                    [&](OpOperand &init) { return matchNarrowSum(op, init); }))
    return;

  linalg::GenericOp generic = generalize(op);
  for (OpOperand &init : generic.getDpsInitsMutable())
    if (Operation *sum = matchNarrowSum(generic, init))
      widenInit(generic, init, sum);
}

namespace {
struct WidenAccumulators
    : logos::impl::WidenAccumulatorsPassBase<WidenAccumulators> {
  void runOnOperation() override { getOperation()->walk(widen); }
};
} // namespace
