//===- Views.cpp - Ops on a part of a value -------------------------------===//
//
// Each lays its operands out as tensors in which the digits of `along` are
// dimensions, and is then a slice, an insert, a gather or a scatter.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace logos;
using namespace logos::meaning;

namespace {
/// A tensor with one dimension for each of some lists of runs.
struct Arrangement {
  Arrangement(ArrayRef<ArrayRef<Run>> dimensions) {
    for (ArrayRef<Run> runs : dimensions) {
      layout = Mapping::join({layout, Mapping::of(runs)});
      shape.push_back(int64_t(Mapping::of(runs).size()));
    }
  }

  Mapping layout;
  SmallVector<int64_t> shape;
};
} // namespace

/// The digits that the part and the whole share, if the result depends on
/// `digits`.
static DigitSet findShared(const View &view, Value result,
                           const DigitSet &digits) {
  DigitSet place = digits.subtract(DigitSet::of(frameOf(result).element));
  return DigitSet::of(frameOf(view.whole).element)
      .subtract(DigitSet(view.along))
      .unite(place);
}

Value Lowering::lowerRanges(Operation *op) {
  View view = View::of(op);
  Value result = op->getResult(0);
  DigitSet shared = findShared(view, result, dependences.of(result));
  auto arrange = [&](ArrayRef<Run> runs) {
    SmallVector<ArrayRef<Run>> dimensions(runs.begin(), runs.end());
    dimensions.push_back(shared.runs());
    return Arrangement(dimensions);
  };
  Arrangement whole = arrange(view.along), part = arrange(view.ranges);
  SmallVector<OpFoldResult> offsets = view.starts;
  offsets.push_back(builder.getIndexAttr(0));
  SmallVector<OpFoldResult> sizes =
      getAsIndexOpFoldResult(builder.getContext(), part.shape);
  SmallVector<OpFoldResult> steps(sizes.size(), builder.getIndexAttr(1));
  if (isa<TileOp>(op))
    return place(tensor::ExtractSliceOp::create(
                     builder, layOut(view.whole, whole.layout, whole.shape),
                     offsets, sizes, steps),
                 part.layout, result);
  Value written = layOut(view.part, part.layout, part.shape);
  Value old = layOut(op->getOperand(1), whole.layout, whole.shape);
  return place(tensor::InsertSliceOp::create(builder, written, old, offsets,
                                             sizes, steps),
               whole.layout, result);
}

/// Each tensor has three dimensions: the digits that all share, the index's own
/// or `along`, and the digits that the index lacks.
Value Lowering::lowerIndexed(Operation *op) {
  View view = View::of(op);
  Value result = op->getResult(0);
  DigitSet shared = findShared(view, result, dependences.of(result));
  DigitSet batch = shared.intersect(frameOf(view.index).digits()),
           rest = shared.subtract(batch);
  Arrangement whole({batch.runs(), view.along, rest.runs()});
  Arrangement part({batch.runs(), view.listed, rest.runs()});
  Arrangement index({batch.runs(), view.listed, {}});
  Value positions = layOut(view.index, index.layout, index.shape);
  if (auto scatter = dyn_cast<DmaScatterOp>(op)) {
    Value old = layOut(scatter.getDestination(), whole.layout, whole.shape);
    return place(ScatterOp::create(builder, old.getType(), old, positions,
                                   layOut(view.part, part.layout, part.shape),
                                   /*dimension=*/1, /*kind=*/nullptr),
                 whole.layout, result);
  }

  Value table = layOut(view.whole, whole.layout, whole.shape);
  Value empty =
      tensor::EmptyOp::create(builder, part.shape, getElementTypeOrSelf(table));
  AffineMap identity = builder.getMultiDimIdentityMap(3);
  AffineMap listing =
      identity.dropResult(2).insertResult(builder.getAffineConstantExpr(0), 2);
  auto gather = linalg::GenericOp::create(
      builder, empty.getType(), positions, empty, ArrayRef{listing, identity},
      SmallVector(3, utils::IteratorType::parallel),
      [&](OpBuilder &, Location, ValueRange elements) {
        Value at[] = {linalg::IndexOp::create(builder, 0),
                      arith::IndexCastOp::create(
                          builder, builder.getIndexType(), elements[0]),
                      linalg::IndexOp::create(builder, 2)};
        linalg::YieldOp::create(
            builder, tensor::ExtractOp::create(builder, table, at).getResult());
      });
  return place(gather.getResult(0), part.layout, result);
}
