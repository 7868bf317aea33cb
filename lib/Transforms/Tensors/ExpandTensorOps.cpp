//===- ExpandTensorOps.cpp - Padding, packing and concatenation -----------===//
//
// Upstream lowers these on trust: a negative pad writes outside its result, a
// tile size that is a value is lost, and extents are taken to agree.
//
//===----------------------------------------------------------------------===//

#include "../Guards/Guard.h"

#include "logos/Transforms/Passes.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

namespace logos {
#define GEN_PASS_DEF_EXPANDTENSOROPSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

static bool isEmptyTensor(Value tensor) {
  return llvm::is_contained(cast<ShapedType>(tensor.getType()).getShape(), 0);
}

static Value toIndex(Guard &b, OpFoldResult value) {
  return getValueOrCreateConstantIndexOp(b, b.getLoc(), value);
}

static void expandConcat(tensor::ConcatOp concat) {
  Guard b(concat);
  RankedTensorType type = concat.getType();
  if (llvm::any_of(concat->getOperandTypes(), isDynamic)) {
    for (auto [axis, extent] : llvm::enumerate(type.getShape())) {
      SmallVector<Value> parts;
      for (Value input : concat.getInputs())
        parts.push_back(b.number(b.getExtent(input, int64_t(axis))));
      while (axis == concat.getDim() && parts.size() > 1)
        parts.front() = b.add(parts.front(), parts.pop_back_val());
      if (ShapedType::isStatic(extent))
        parts.push_back(b.number(extent));
      for (Value part : llvm::drop_begin(parts))
        b.require(b.equals(parts.front(), part), kDisagreement);
    }
  }

  // Upstream would insert an empty operand at an offset that is out of bounds.
  if (isEmptyTensor(concat) && type.hasStaticShape())
    IRRewriter(concat).replaceOpWithNewOp<tensor::EmptyOp>(concat, type,
                                                           ValueRange());
  else if (!llvm::all_of(concat.getInputs(), isEmptyTensor))
    concat->setOperands(llvm::filter_to_vector(
        concat.getInputs(), [](Value input) { return !isEmptyTensor(input); }));
}

/// The region gives every element, and what is left of the source is inserted.
/// A negative amount cuts that many elements off.
static void expandPad(tensor::PadOp pad) {
  auto isNegative = [](int64_t amount) { return amount < 0; };
  // An amount that is a value counts as negative too.
  if (llvm::none_of(pad.getStaticLow(), isNegative) &&
      llvm::none_of(pad.getStaticHigh(), isNegative) &&
      pad.getSourceType().hasStaticShape() && !isEmptyTensor(pad.getSource()))
    return;

  Guard b(pad);
  auto narrow = [&](Value number) {
    return getAsOpFoldResult(
        b.createOrFold<arith::IndexCastOp>(b.getIndexType(), number));
  };
  SmallVector<OpFoldResult> starts, sizes, places;
  SmallVector<Value> dynamicExtents;
  for (auto [before, after, given, declared] : llvm::zip_equal(
           pad.getMixedLowPad(), pad.getMixedHighPad(),
           b.getExtents(pad.getSource()), pad.getType().getShape())) {
    Value zero = b.number(0), low = b.number(before), extent = b.number(given);
    Value reach = b.add(extent, b.number(after)), total = b.add(low, reach);
    b.require(b.isBelow(total, b.number(INT64_MAX)),
              "padding makes an extent negative, or too large");
    if (ShapedType::isDynamic(declared))
      dynamicExtents.push_back(toIndex(b, narrow(total)));
    else
      b.require(b.equals(total, b.number(declared)), kDisagreement);
    Value start = b.clamp(b.multiply(low, b.number(-1)), zero, extent);
    starts.push_back(narrow(start));
    sizes.push_back(narrow(
        b.createOrFold<arith::SubIOp>(b.clamp(reach, start, extent), start)));
    places.push_back(narrow(b.clamp(low, zero, total)));
  }

  auto filler = tensor::GenerateOp::create(b, pad.getType(), dynamicExtents);
  filler.getBody().takeBody(pad.getRegion());
  Value result = filler;
  if (llvm::none_of(sizes, isZeroInteger)) {
    SmallVector<OpFoldResult> steps(sizes.size(), b.getIndexAttr(1));
    Value kept = tensor::ExtractSliceOp::create(b, pad.getSource(), starts,
                                                sizes, steps);
    result =
        tensor::InsertSliceOp::create(b, kept, filler, places, sizes, steps);
  }
  IRRewriter(pad).replaceOp(pad, result);
}

/// Replaces `op` by a loop over its destination. `getElement` builds each
/// element from its indices.
static void replaceByGather(Guard &b, Operation *op, Value destination,
                            function_ref<Value(ArrayRef<Value>)> getElement) {
  unsigned rank = cast<ShapedType>(destination.getType()).getRank();
  // The callback's builder is `b` itself, placed in the body.
  auto gather = linalg::GenericOp::create(
      b, destination.getType(), ValueRange(), destination,
      b.getMultiDimIdentityMap(rank),
      SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel),
      [&](OpBuilder &, Location, ValueRange) {
        SmallVector<Value> indices;
        for (unsigned axis = 0; axis < rank; ++axis)
          indices.push_back(linalg::IndexOp::create(b, axis));
        linalg::YieldOp::create(b, getElement(indices));
      });
  IRRewriter(op).replaceOp(op, gather);
}

namespace {
/// Where one axis of the plain tensor lies in the packed one.
struct PackedAxis {
  int64_t outer = 0, inner = 0;
  /// Null if the axis is not tiled.
  Value tile;
};
} // namespace

/// Also requires that the tiles cover the plain tensor, `exactly` or not.
template <typename Op>
static SmallVector<PackedAxis> locateAxes(Guard &b, Op op, Value plain,
                                          Value packed, bool exactly) {
  int64_t rank = cast<ShapedType>(plain.getType()).getRank();
  SmallVector<PackedAxis> axes(rank);
  for (int64_t outer = 0; outer < rank; ++outer)
    axes[op.getOuterDimsPerm().empty() ? outer : op.getOuterDimsPerm()[outer]]
        .outer = outer;
  for (auto [number, axis, tile] :
       llvm::enumerate(op.getInnerDimsPos(), op.getMixedTiles())) {
    axes[axis].inner = rank + int64_t(number);
    axes[axis].tile = toIndex(b, tile);
    b.require(b.equals(axes[axis].tile, b.getExtent(packed, axes[axis].inner)),
              kDisagreement);
  }
  for (auto [axis, extent] : llvm::zip_equal(axes, b.getExtents(plain))) {
    Value room = b.number(b.getExtent(packed, axis.outer));
    if (axis.tile)
      room = b.multiply(room, b.number(axis.tile));
    b.require(axis.tile && !exactly ? b.isAtMost(b.number(extent), room)
                                    : b.equals(b.number(extent), room),
              kDisagreement);
  }
  return axes;
}

static void expandPack(linalg::PackOp pack) {
  Guard b(pack);
  Value source = pack.getSource(), padding = pack.getPaddingValue();
  SmallVector<PackedAxis> axes =
      locateAxes(b, pack, source, pack.getDest(), /*exactly=*/!padding);
  SmallVector<OpFoldResult> extents = b.getExtents(source);
  replaceByGather(b, pack, pack.getDest(), [&](ArrayRef<Value> at) -> Value {
    SmallVector<Value> indices;
    Value inside = arith::ConstantIntOp::create(b, 1, 1);
    for (auto [axis, extent] : llvm::zip_equal(axes, extents)) {
      indices.push_back(axis.tile ? b.add(b.multiply(at[axis.outer], axis.tile),
                                          at[axis.inner])
                                  : at[axis.outer]);
      if (axis.tile && padding)
        inside = b.both(b.isBelow(indices.back(), toIndex(b, extent)), inside);
    }
    if (!padding)
      return tensor::ExtractOp::create(b, source, indices);
    auto read = [&](OpBuilder &, Location) {
      scf::YieldOp::create(
          b, ValueRange(tensor::ExtractOp::create(b, source, indices)));
    };
    auto pad = [&](OpBuilder &, Location) { scf::YieldOp::create(b, padding); };
    return scf::IfOp::create(b, inside, read, pad).getResult(0);
  });
}

static void expandUnpack(linalg::UnPackOp unpack) {
  Guard b(unpack);
  Value source = unpack.getSource();
  SmallVector<PackedAxis> axes =
      locateAxes(b, unpack, unpack.getDest(), source, /*exactly=*/false);
  replaceByGather(b, unpack, unpack.getDest(), [&](ArrayRef<Value> at) {
    SmallVector<Value> indices(unpack.getSourceRank());
    for (auto [axis, index] : llvm::zip_equal(axes, at)) {
      indices[axis.outer] = index;
      if (!axis.tile)
        continue;
      indices[axis.outer] = arith::DivUIOp::create(b, index, axis.tile);
      indices[axis.inner] = arith::RemUIOp::create(b, index, axis.tile);
    }
    return tensor::ExtractOp::create(b, source, indices);
  });
}

namespace {
struct ExpandTensorOps : logos::impl::ExpandTensorOpsPassBase<ExpandTensorOps> {
  void runOnOperation() override {
    getOperation()->walk([](Operation *op) {
      // Freeing buffers folds a cast into its users, before the other guards.
      if (isa<tensor::CastOp, memref::CastOp>(op))
        assertAtRunTime(op);
      if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>))
        return;
      TypeSwitch<Operation *>(op)
          .Case(expandConcat)
          .Case(expandPad)
          .Case(expandPack)
          .Case(expandUnpack);
    });
  }
};
} // namespace
