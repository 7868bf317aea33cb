//===- Lines.cpp - The meaning of plan.sort and plan.update ---------------===//

#include "Lines.h"

#include "logos/Dialect/Plan/IR/PlanOps.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace logos;

using Sizes = SmallVector<OpFoldResult>;

/// What is in use of `tensor`, which is at most its extents.
static Sizes clampSizes(ImplicitLocOpBuilder &b, Value tensor, Sizes sizes) {
  for (auto [size, extent] :
       llvm::zip_equal(sizes, cast<ShapedType>(tensor.getType()).getShape())) {
    if (auto limit = dyn_cast<Value>(size)) {
      limit = arith::MaxSIOp::create(b, limit,
                                     arith::ConstantIndexOp::create(b, 0));
      size = arith::MinSIOp::create(b, limit,
                                    arith::ConstantIndexOp::create(b, extent))
                 .getResult();
    }
  }
  return sizes;
}

static Value takeCorner(ImplicitLocOpBuilder &b, Value tensor,
                        const Sizes &sizes) {
  return tensor::ExtractSliceOp::create(
      b, tensor, Sizes(sizes.size(), b.getIndexAttr(0)), sizes,
      Sizes(sizes.size(), b.getIndexAttr(1)));
}

/// Replaces `result` by `whole`, or any tensor, with `part` in its corner.
static void putCorner(ImplicitLocOpBuilder &b, Value result, Value part,
                      const Sizes &sizes, Value whole = nullptr) {
  if (!whole)
    whole = tensor::EmptyOp::create(b, result.getType(), ValueRange());
  result.replaceAllUsesWith(tensor::InsertSliceOp::create(
      b, part, whole, Sizes(sizes.size(), b.getIndexAttr(0)), sizes,
      Sizes(sizes.size(), b.getIndexAttr(1))));
}

static void raiseSort(plan::SortOp op) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Sizes sizes = getMixedValues(op.getSizes(), op.getLimits(), b);
  Value input =
      takeCorner(b, op.getInput(), clampSizes(b, op.getInput(), sizes));
  auto type = cast<TensorType>(input.getType());
  auto sort = SortOp::create(b, type, type.clone(b.getI64Type()), input,
                             op.getDimension(), op.getDescending());
  if (OpFoldResult &kept = sizes[op.getDimension()]; isa<Attribute>(kept))
    kept =
        b.getIndexAttr(op.getValues().getType().getDimSize(op.getDimension()));
  sizes = clampSizes(b, op.getValues(), sizes);
  for (auto [old, all] : llvm::zip_equal(op.getResults(), sort.getResults()))
    putCorner(b, old, takeCorner(b, all, sizes), sizes);
  op.erase();
}

static void raiseUpdate(plan::UpdateOp op) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Sizes sizes = clampSizes(b, op.getInput(),
                           getMixedValues(op.getSizes(), op.getLimits(), b));
  Value part = takeCorner(b, op.getInput(), sizes);
  uint64_t along = op.getDimension();
  if (op.getDestination()) {
    Sizes placed = sizes;
    for (auto [index, extent] :
         llvm::enumerate(op.getPositions().getType().getShape()))
      if (index != along && extent == 1)
        placed[index] = b.getIndexAttr(1);
    Value positions = takeCorner(b, op.getPositions(), placed);
    sizes[along] = op.getRoom()
                       ? OpFoldResult(op.getRoom())
                       : b.getIndexAttr(op.getType().getDimSize(along));
    sizes = clampSizes(b, op, sizes);
    Value old = takeCorner(b, op.getDestination(), sizes);
    part = ScatterOp::create(b, old.getType(), old, positions, part, along,
                             op.getKindAttr());
  } else {
    part = CumulateOp::create(b, part.getType(), part, along, *op.getKind(),
                              op.getLogarithmic());
  }
  putCorner(b, op, part, sizes, op.getDestination());
  op.erase();
}

void logos::raiseLineOps(Operation *root) {
  root->walk(raiseSort);
  root->walk(raiseUpdate);
}
