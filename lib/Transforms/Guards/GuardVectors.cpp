//===- GuardVectors.cpp - The lanes of vector loads and stores ------------===//

#include "Guard.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;

/// A buffer pads each element to a power of two of bytes, and a vector packs
/// them, so upstream's lowering would read the wrong bits.
static LogicalResult checkLaneType(Operation *op, Value base) {
  auto type = dyn_cast<MemRefType>(base.getType());
  if (!type)
    return op->emitOpError("must be bufferized before this pass");
  Type element = type.getElementType();
  if (element.isIndex() ||
      (element.isIntOrFloat() && element.getIntOrFloatBitWidth() >= 8 &&
       llvm::isPowerOf2_32(element.getIntOrFloatBitWidth())))
    return success();
  return op->emitOpError("is not supported on elements of ")
         << element << "; load and store them one at a time";
}

static Value toLanes(Guard &b, Value scalar, ArrayRef<int64_t> shape) {
  return vector::BroadcastOp::create(
      b, VectorType::get(shape, scalar.getType()), scalar);
}

/// Requires `holds` in the lanes that `mask` enables.
static void requireEnabled(Guard &b, Value holds, Value mask) {
  b.require(b.compare(arith::CmpIPredicate::uge, holds, mask), kOutOfBounds);
}

namespace {
/// How a vector lies along one axis of a buffer.
struct LaneRun {
  /// The axis of the mask that runs along it, if any does.
  std::optional<unsigned> maskAxis;
  int64_t length = 1;
  /// Whether lanes past the end are padding, and no access.
  bool mayOverrun = false;
};
} // namespace

static void guardRuns(Guard &b, Value base, ValueRange indices,
                      ArrayRef<LaneRun> runs, Value mask) {
  for (auto [axis, index, run] : llvm::enumerate(indices, runs)) {
    Value extent = b.getExtent(base, int64_t(axis));
    if (run.mayOverrun) {
      // Adding a lane's number to a larger index could wrap around.
      b.require(b.isBelow(b.number(index), b.number(kMaxAddressable)),
                kOutOfBounds);
    } else if (!mask) {
      Value first = b.number(index);
      b.require(b.both(b.isAtMost(b.number(0), first),
                       b.isAtMost(b.add(first, b.number(run.length)),
                                  b.number(extent))),
                kOutOfBounds);
    } else {
      ArrayRef<int64_t> shape = cast<VectorType>(mask.getType()).getShape();
      SmallVector<int64_t> strides = computeSuffixProduct(shape);
      auto steps = llvm::map_to_vector(
          llvm::seq(computeProduct(shape)), [&](int64_t lane) -> int64_t {
            return run.maskAxis ? lane / strides[*run.maskAxis] % run.length
                                : 0;
          });
      Value first = toLanes(b, index, shape);
      Value places =
          b.add(first,
                arith::ConstantOp::create(
                    b, DenseElementsAttr::get(cast<VectorType>(first.getType()),
                                              ArrayRef(steps))));
      requireEnabled(b, b.isBelow(places, toLanes(b, extent, shape)), mask);
    }
  }
}

/// The vector lies along the last axes of the buffer.
template <typename Op>
static LogicalResult guardBlock(Op op, Value mask) {
  Guard b(op);
  if (op.getMemRefType().getElementType() == op.getVectorType()) {
    b.requireElement(op.getBase(), op.getIndices());
    return success();
  }
  ArrayRef<int64_t> shape = op.getVectorType().getShape();
  if (shape.size() > op.getIndices().size())
    return op.emitOpError("has a vector of a higher rank than its buffer");
  SmallVector<LaneRun> runs(op.getIndices().size() - shape.size());
  for (auto [axis, length] : llvm::enumerate(shape))
    runs.push_back({axis, length});
  guardRuns(b, op.getBase(), op.getIndices(), runs, mask);
  return checkLaneType(op, op.getBase());
}

static LogicalResult guardTransfer(VectorTransferOpInterface op) {
  if (failed(checkLaneType(op, op.getBase())))
    return failure();
  SmallVector<LaneRun> runs(op.getIndices().size());
  for (auto [axis, source] :
       llvm::enumerate(op.getPermutationMap().getResults()))
    if (auto along = dyn_cast<AffineDimExpr>(source))
      runs[along.getPosition()] = {0, op.getVectorType().getDimSize(axis),
                                   !op.isDimInBounds(axis)};
  // The axes of a mask are in the buffer's order.
  unsigned maskAxis = 0;
  for (LaneRun &run : runs)
    if (run.maskAxis)
      run.maskAxis = maskAxis++;
  Guard b(op);
  guardRuns(b, op.getBase(), op.getIndices(), runs, op.getMask());
  return success();
}

/// It touches as many consecutive elements as its mask has lanes set.
template <typename Op>
static LogicalResult guardCompressed(Op op) {
  Guard b(op);
  auto type = cast<VectorType>(op.getMask().getType());
  if (type.getRank() != 1 || op.getIndices().empty())
    return op.emitOpError("cannot be checked unless its vector has one axis");
  Value count = vector::ReductionOp::create(
      b, vector::CombiningKind::ADD,
      arith::IndexCastUIOp::create(b, type.clone(b.getIndexType()),
                                   op.getMask()));
  SmallVector<LaneRun> runs(op.getIndices().size());
  runs.back() = {0, type.getNumElements()};
  guardRuns(b, op.getBase(), op.getIndices(), runs,
            vector::CreateMaskOp::create(b, type, ValueRange(count)));
  return checkLaneType(op, op.getBase());
}

/// Its offsets count elements from the one that `start` names, across rows.
static LogicalResult guardScattered(Operation *op, Value base, ValueRange start,
                                    Value offsets, Value mask) {
  if (failed(checkLaneType(op, base)))
    return failure();
  if (!cast<MemRefType>(base.getType()).getLayout().isIdentity())
    return op->emitOpError("cannot be checked on a buffer with a layout");
  Guard b(op);
  Value first = arith::ConstantIndexOp::create(b, 0);
  Value size = arith::ConstantIndexOp::create(b, 1);
  for (auto [axis, index] : llvm::enumerate(start)) {
    Value extent = b.getExtent(base, int64_t(axis));
    first = b.add(b.multiply(first, extent), index);
    size = b.multiply(size, extent);
  }
  auto type = cast<VectorType>(offsets.getType());
  if (!type.getElementType().isIndex())
    offsets =
        arith::IndexCastOp::create(b, type.clone(b.getIndexType()), offsets);
  Value places = b.add(toLanes(b, first, type.getShape()), offsets);
  requireEnabled(b, b.isBelow(places, toLanes(b, size, type.getShape())), mask);
  return success();
}

static LogicalResult guardPosition(Operation *op, VectorType type,
                                   ArrayRef<OpFoldResult> position) {
  Guard b(op);
  for (auto [index, extent] : llvm::zip(position, type.getShape()))
    if (auto value = dyn_cast<Value>(index))
      b.require(b.isBelow(value, arith::ConstantIndexOp::create(b, extent)),
                kOutOfBounds);
  return success();
}

LogicalResult logos::guardVectorOp(Operation *op) {
  // A false promise would make an aligned instruction fault.
  if (isa_and_present<vector::VectorDialect>(op->getDialect()) ||
      isa<memref::LoadOp, memref::StoreOp>(op))
    op->removeAttr("alignment");
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<vector::LoadOp, vector::StoreOp>(
          [](auto access) { return guardBlock(access, Value()); })
      .Case<vector::MaskedLoadOp, vector::MaskedStoreOp>(
          [](auto access) { return guardBlock(access, access.getMask()); })
      .Case<vector::ExpandLoadOp, vector::CompressStoreOp>(
          [](auto access) { return guardCompressed(access); })
      .Case<vector::GatherOp, vector::ScatterOp>([](auto access) {
        return guardScattered(access, access.getBase(), access.getOffsets(),
                              access.getIndices(), access.getMask());
      })
      .Case([](vector::ExtractOp extract) {
        return guardPosition(extract, extract.getSourceVectorType(),
                             extract.getMixedPosition());
      })
      .Case([](vector::InsertOp insert) {
        return guardPosition(insert, insert.getDestVectorType(),
                             insert.getMixedPosition());
      })
      .Case(guardTransfer)
      .Default(success());
}
