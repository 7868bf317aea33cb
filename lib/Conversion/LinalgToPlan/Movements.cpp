//===- Movements.cpp - Slices, inserts, concatenation and padding ---------===//
//
// Each is a copy between a whole tensor and a box in another. The fuser then
// turns most copies into an offset of their reader or of their writer.
//
//===----------------------------------------------------------------------===//

#include "Convert.h"

#include "logos/Analysis/Loops.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;
using plan::NestOp;

namespace {
/// Evenly spaced elements of a tensor.
struct Box {
  SmallVector<int64_t> offsets, sizes, steps;

  /// Adjacent elements, as many as `part` has.
  static Box at(ArrayRef<int64_t> offsets, Value part) {
    return {llvm::to_vector(offsets),
            llvm::to_vector(cast<ShapedType>(part.getType()).getShape()),
            SmallVector<int64_t>(offsets.size(), 1)};
  }

  static Box of(OffsetSizeAndStrideOpInterface slice) {
    return {llvm::to_vector(slice.getStaticOffsets()),
            llvm::to_vector(slice.getStaticSizes()),
            llvm::to_vector(slice.getStaticStrides())};
  }

  /// A number that is not static is negative. What is out of bounds stays, for
  /// its guard.
  bool liesIn(ShapedType type) const {
    for (auto [offset, size, step, extent] :
         llvm::zip_equal(offsets, sizes, steps, type.getShape()))
      if (offset < 0 || size < 1 || step < 1 ||
          Count(step) * (size - 1) + offset >= extent)
        return false;
    return true;
  }

  /// A move with one side in this box of a tensor of `type`. The other is
  /// dense.
  Plan makeMove(ShapedType type, Plan::Operand Plan::*side) const {
    Plan move;
    for (int64_t size : sizes)
      move.loops.push_back({.extent = size});
    move.input = move.result = {.storedType = type.getElementType(),
                                .strides = getDenseStrides(move.loops)};
    Plan::Operand &boxed = move.*side;
    for (auto [axis, pitch] :
         llvm::enumerate(computeSuffixProduct(type.getShape()))) {
      boxed.strides[axis] = sizes[axis] == 1 ? 0 : pitch * steps[axis];
      boxed.offset += pitch * offsets[axis];
    }
    return move;
  }
};
} // namespace

/// The nest is sealed, since no chain can say it.
static NestOp buildMove(Operation *op, Plan move, Value source) {
  move.input.value = source;
  move.resultType = cast<RankedTensorType>(op->getResult(0).getType());
  if (move.writesAll())
    move.destination = nullptr;
  normalizeLoops(move);
  nameLoops(move);
  OpBuilder b(op);
  NestOp nest = move.build(b, op->getLoc());
  nest.setSealed(true);
  return nest;
}

/// Copies `part` to a box of the result of `op`, whose rest is `destination`'s.
static NestOp buildInsertion(Operation *op, Value part, const Box &box,
                             Value destination) {
  Plan move =
      box.makeMove(cast<ShapedType>(op->getResult(0).getType()), &Plan::result);
  move.destination = destination;
  return buildMove(op, move, part);
}

static NestOp convertSlice(tensor::ExtractSliceOp op) {
  Box box = Box::of(op);
  if (!box.liesIn(op.getSourceType()))
    return nullptr;
  return buildMove(op, box.makeMove(op.getSourceType(), &Plan::input),
                   op.getSource());
}

static NestOp convertInsert(tensor::InsertSliceOp op) {
  Box box = Box::of(op);
  if (!box.liesIn(op.getType()))
    return nullptr;
  // Zeros, rather than whatever the memory held.
  bool isFresh = op.getDest().getDefiningOp<tensor::EmptyOp>();
  return buildInsertion(op, op.getSource(), box,
                        isFresh ? Value() : op.getDest());
}

static NestOp convertConcat(tensor::ConcatOp op) {
  if (!llvm::all_of(op->getOperandTypes(), isPlainTensor))
    return nullptr;
  OpBuilder b(op);
  Value whole =
      tensor::EmptyOp::create(b, op.getLoc(), op.getType(), ValueRange());
  SmallVector<int64_t> offsets(op.getType().getRank());
  for (Value part : op.getInputs()) {
    Box box = Box::at(offsets, part);
    if (box.sizes[op.getDim()] != 0)
      whole = buildInsertion(op, part, box, whole);
    offsets[op.getDim()] += box.sizes[op.getDim()];
  }
  return whole.getDefiningOp<NestOp>();
}

static NestOp convertPad(tensor::PadOp op) {
  Value filler = op.getConstantPaddingValue();
  Box box = Box::at(op.getStaticLow(), op.getSource());
  if (!filler || !isMemoryEffectFree(op) || !box.liesIn(op.getType()) ||
      llvm::any_of(op.getStaticHigh(), [](int64_t high) { return high < 0; }))
    return nullptr;
  OpBuilder b(op);
  if (TypedAttr constant = getUniformConstant(filler))
    filler = arith::ConstantOp::create(b, op.getLoc(), constant);
  else if (filler.getParentBlock() == op.getBody())
    return nullptr;
  return buildInsertion(
      op, op.getSource(), box,
      tensor::SplatOp::create(b, op.getLoc(), filler, op.getType()));
}

NestOp from_linalg::convertMovement(Operation *op) {
  if (!isa<tensor::ExtractSliceOp, tensor::InsertSliceOp, tensor::ConcatOp,
           tensor::PadOp>(op) ||
      !isReadable(op->getResult(0).getType()))
    return nullptr;
  if (auto concat = dyn_cast<tensor::ConcatOp>(op))
    return convertConcat(concat);
  if (!isReadable(op->getOperand(0).getType()))
    return nullptr;
  return TypeSwitch<Operation *, NestOp>(op)
      .Case(convertSlice)
      .Case(convertInsert)
      .Case(convertPad);
}
