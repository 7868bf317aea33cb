//===- GuardMemRefs.cpp - Allocations, views and accesses -----------------===//
//
// Each view is checked against its source when it is made. An access then needs
// only the extents of the view that it goes through.
//
//===----------------------------------------------------------------------===//

#include "Guard.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;

constexpr StringLiteral kReshaped = "a reshape changes the number of elements";

/// A size that wrapped around would allocate too little, not fail.
static LogicalResult guardAllocation(Operation *op, ValueRange dynamicSizes) {
  auto type = cast<MemRefType>(op->getResultTypes()[0]);
  if (countElements(type.getShape()) > kMaxAddressable)
    return op->emitError() << type << " is too large to address";
  if (dynamicSizes.empty())
    return success();
  Guard b(op);
  Value count = b.count(getMixedValues(type.getShape(), dynamicSizes, b));
  b.require(b.isAtMost(count, b.number(kMaxAddressable)),
            "a tensor is too large to address");
  return success();
}

static LogicalResult guardSubView(memref::SubViewOp view) {
  // The verifier has checked what is static.
  if (view->getNumOperands() == 1 && view.getSourceType().hasStaticShape() &&
      llvm::all_of(view.getStaticStrides(), [](int64_t s) { return s == 1; }))
    return success();
  Guard b(view);
  Value isEmpty = b.equals(b.count(view.getMixedSizes()), b.number(0));
  for (auto [offset, size, stride, extent] : llvm::zip_equal(
           view.getMixedOffsets(), view.getMixedSizes(), view.getMixedStrides(),
           b.getExtents(view.getSource()))) {
    Value first = b.number(offset), end = b.number(extent);
    Value steps = b.add(b.number(size), b.number(-1));
    Value last = b.add(first, b.multiply(steps, b.number(stride)));
    b.require(
        b.either(b.both(b.isBelow(first, end), b.isBelow(last, end)), isEmpty),
        "a slice runs out of bounds");
  }
  return success();
}

namespace {
/// The least and greatest offsets of a strided view's elements, and their
/// count.
struct Reach {
  Reach(Guard &b, OpFoldResult offset, ArrayRef<OpFoldResult> sizes,
        ArrayRef<OpFoldResult> strides)
      : low(b.number(offset)), high(low), count(b.count(sizes)) {
    // Each span is limited, so that their sum cannot wrap.
    Value zero = b.number(0), least = b.number(INT64_MIN),
          most = b.number(INT64_MAX);
    for (auto [size, stride] : llvm::zip_equal(sizes, strides)) {
      Value span =
          b.multiply(b.add(b.number(size), b.number(-1)), b.number(stride));
      low = b.add(low, b.clamp(span, least, zero));
      high = b.add(high, b.clamp(span, zero, most));
    }
  }

  Value low, high, count;
};
} // namespace

static Reach getReach(Guard &b, Value buffer) {
  auto parts = memref::ExtractStridedMetadataOp::create(b, buffer);
  return {b, parts.getConstifiedMixedOffset(), parts.getConstifiedMixedSizes(),
          parts.getConstifiedMixedStrides()};
}

static LogicalResult guardCollapse(memref::CollapseShapeOp collapse) {
  if (memref::CollapseShapeOp::isGuaranteedCollapsible(
          collapse.getSrcType(), collapse.getReassociationIndices()))
    return success();
  Guard b(collapse);
  b.setInsertionPointAfter(collapse);
  Reach given = getReach(b, collapse.getSrc()), made = getReach(b, collapse);
  b.require(b.either(b.both(b.equals(given.low, made.low),
                            b.equals(given.high, made.high)),
                     b.equals(made.count, b.number(0))),
            "axes that are joined are not contiguous");
  return success();
}

static LogicalResult guardReinterpretation(memref::ReinterpretCastOp view) {
  Value source = view.getSource();
  if (auto parts = source.getDefiningOp<memref::ExtractStridedMetadataOp>())
    source = parts.getSource();
  auto type = dyn_cast<MemRefType>(source.getType());
  if (!type || !type.isStrided())
    return view.emitOpError("cannot be checked, since the extents and strides "
                            "of its source are unknown");
  // Each operand of each kernel is flattened so, and needs no arithmetic.
  auto isDense = [](MemRefType buffer) {
    return buffer.hasStaticShape() && buffer.getLayout().isIdentity();
  };
  if (view->getNumOperands() == 1 && isDense(type) && isDense(view.getType()) &&
      countElements(view.getType().getShape()) <=
          countElements(type.getShape()))
    return success();
  Guard b(view);
  Reach given = getReach(b, source);
  Reach asked(b, view.getMixedOffsets()[0], view.getMixedSizes(),
              view.getMixedStrides());
  Value isWithin = b.both(b.isAtMost(given.low, asked.low),
                          b.isAtMost(asked.high, given.high));
  b.require(b.either(b.both(isWithin, b.isAtMost(b.number(1), given.count)),
                     b.equals(asked.count, b.number(0))),
            "a view runs out of bounds");
  return success();
}

static LogicalResult guardByteView(memref::ViewOp view) {
  MemRefType type = view.getType();
  if (!isa<IntegerType, IndexType, FloatType, VectorType, ComplexType>(
          type.getElementType()))
    return view.emitOpError("cannot be checked on elements of ")
           << type.getElementType();
  Guard b(view);
  // LLVM pads an element to a power of two.
  auto size = int64_t(llvm::PowerOf2Ceil(
      DataLayout::closest(view).getTypeSize(type.getElementType())));
  Value bytes =
      b.multiply(b.count(getMixedValues(type.getShape(), view.getSizes(), b)),
                 b.number(size));
  Value first = b.number(view.getByteShift());
  b.require(b.both(b.isAtMost(b.number(0), first),
                   b.isAtMost(b.add(first, bytes),
                              b.number(b.getExtent(view.getSource(), 0)))),
            "a view runs out of bounds");
  return success();
}

/// Appends the strides of `sizes`, which together stand for one axis of `step`.
static void appendStrides(Guard &b, ArrayRef<OpFoldResult> sizes, Value step,
                          SmallVectorImpl<OpFoldResult> &strides) {
  size_t first = strides.size();
  for (OpFoldResult size : llvm::reverse(sizes)) {
    strides.insert(strides.begin() + first, step);
    step =
        b.multiply(step, getValueOrCreateConstantIndexOp(b, b.getLoc(), size));
  }
}

/// Upstream cannot lower every reshape whose extents are values, so one that
/// has been checked becomes a view. What its type knows takes the place of a
/// value.
static void replaceByView(Guard &b, Operation *op, Value base,
                          OpFoldResult offset,
                          MutableArrayRef<OpFoldResult> sizes,
                          MutableArrayRef<OpFoldResult> strides) {
  auto type = cast<MemRefType>(op->getResultTypes()[0]);
  auto settle = [&](MutableArrayRef<OpFoldResult> values,
                    ArrayRef<int64_t> known) {
    for (auto [value, number] : llvm::zip_equal(values, known))
      value = ShapedType::isStatic(number)
                  ? OpFoldResult(b.getIndexAttr(number))
                  : getValueOrCreateConstantIndexOp(b, b.getLoc(), value);
  };
  auto [knownStrides, knownOffset] = type.getStridesAndOffset();
  settle(offset, knownOffset);
  settle(sizes, type.getShape());
  settle(strides, knownStrides);
  IRRewriter(op).replaceOpWithNewOp<memref::ReinterpretCastOp>(
      op, type, base, offset, sizes, strides);
}

static LogicalResult guardExpansion(memref::ExpandShapeOp expand) {
  if (expand.getSrcType().hasStaticShape() && expand.getType().hasStaticShape())
    return success();
  Guard b(expand);
  SmallVector<OpFoldResult> sizes = expand.getMixedOutputShape(), strides;
  for (auto [size, extent] : llvm::zip(sizes, expand.getType().getShape()))
    if (ShapedType::isStatic(extent))
      size = b.getIndexAttr(extent);
  auto parts = memref::ExtractStridedMetadataOp::create(b, expand.getSrc());
  for (auto [group, extent, step] :
       llvm::zip(expand.getReassociationIndices(),
                 b.getExtents(expand.getSrc()), parts.getStrides())) {
    ArrayRef<OpFoldResult> own = ArrayRef(sizes).slice(group[0], group.size());
    b.require(b.equals(b.count(own), b.number(extent)), kReshaped);
    appendStrides(b, own, step, strides);
  }
  replaceByView(b, expand, parts.getBaseBuffer(), parts.getOffset(), sizes,
                strides);
  return success();
}

static LogicalResult guardReshape(memref::ReshapeOp reshape) {
  auto type = dyn_cast<MemRefType>(reshape.getType());
  if (!type || !isa<MemRefType>(reshape.getSource().getType()))
    return reshape.emitOpError("cannot be checked where a rank is unknown");
  Guard b(reshape);
  SmallVector<OpFoldResult> sizes, strides;
  for (auto [axis, extent] : llvm::enumerate(type.getShape())) {
    if (ShapedType::isStatic(extent)) {
      sizes.push_back(b.getIndexAttr(extent));
      continue;
    }
    Value place = arith::ConstantIndexOp::create(b, int64_t(axis));
    sizes.push_back(getValueOrCreateCastToIndexLike(
        b, b.getLoc(), b.getIndexType(),
        memref::LoadOp::create(b, reshape.getShape(), place)));
  }
  Value count = b.count(sizes);
  b.require(b.equals(count, b.count(b.getExtents(reshape.getSource()))),
            kReshaped);
  appendStrides(b, sizes, arith::ConstantIndexOp::create(b, 1), strides);
  replaceByView(b, reshape, reshape.getSource(), b.getIndexAttr(0), sizes,
                strides);
  return success();
}

static LogicalResult guardCopy(memref::CopyOp copy) {
  if (!llvm::all_of(copy->getOperandTypes(), llvm::IsaPred<MemRefType>) ||
      (cast<MemRefType>(copy.getSource().getType()).hasStaticShape() &&
       cast<MemRefType>(copy.getTarget().getType()).hasStaticShape()))
    return success();
  Guard b(copy);
  for (auto [from, to] : llvm::zip_equal(b.getExtents(copy.getSource()),
                                         b.getExtents(copy.getTarget())))
    b.require(b.equals(b.number(from), b.number(to)), kDisagreement);
  return success();
}

static LogicalResult guardDim(memref::DimOp dim) {
  Guard b(dim);
  b.require(b.isBelow(dim.getIndex(),
                      b.createOrFold<memref::RankOp>(dim.getSource())),
            "no such dimension");
  return success();
}

LogicalResult logos::guardMemRefOp(Operation *op) {
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<memref::AllocOp, memref::AllocaOp>([](auto alloc) {
        return guardAllocation(alloc, alloc.getDynamicSizes());
      })
      .Case<memref::LoadOp, memref::StoreOp, memref::AtomicRMWOp,
            memref::GenericAtomicRMWOp>([](auto access) {
        Guard(access).requireElement(access.getMemref(), access.getIndices());
        return success();
      })
      .Case([](memref::CastOp cast) {
        assertAtRunTime(cast);
        return success();
      })
      .Case([](memref::AssumeAlignmentOp promise) {
        // A false one would make an aligned load fault, and none is needed.
        promise.setAlignment(1);
        return success();
      })
      .Case(guardSubView)
      .Case(guardReinterpretation)
      .Case(guardByteView)
      .Case(guardCollapse)
      .Case(guardExpansion)
      .Case(guardReshape)
      .Case(guardCopy)
      .Case(guardDim)
      .Default(success());
}
