//===- RefineTypes.cpp - An op's static types, from those of its operands -===//
//
// Upstream's patterns for this are canonicalizations that take agreement for
// granted: given extents that disagree, they build invalid ops or none.
//
//===----------------------------------------------------------------------===//

#include "RefineTypes.h"

#include "logos/Dialect/Logos/IR/LogosOps.h"
#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace logos;
using namespace logos::shapes;

using Extents = SmallVector<int64_t>;

static bool isStatic(Value value) { return !isDynamic(value.getType()); }

Value shapes::lookThroughCasts(Value value) {
  Operation *op = value.getDefiningOp();
  return isa_and_present<tensor::CastOp, memref::CastOp>(op) &&
                 !isStatic(value) && isStatic(op->getOperand(0))
             ? op->getOperand(0)
             : value;
}

void shapes::dropOperandCasts(Operation *op) {
  for (OpOperand &operand : op->getOpOperands())
    operand.set(lookThroughCasts(operand.get()));
}

static std::optional<Extents> findShape(Value value) {
  auto type = dyn_cast<ShapedType>(lookThroughCasts(value).getType());
  if (!type || !type.hasStaticShape())
    return std::nullopt;
  return Extents(type.getShape());
}

/// Reports a shape that no array has. Later products then cannot overflow.
static LogicalResult checkExtents(Location loc, ArrayRef<int64_t> shape) {
  if (llvm::any_of(shape, [](int64_t extent) { return extent < 0; }))
    return emitError(loc) << "an extent is negative: [" << shape << "]";
  if (countElements(llvm::filter_to_vector(
          shape, [](int64_t extent) { return extent != 0; })) > kMaxAddressable)
    return emitError(loc) << "[" << shape << "] is too large to address";
  return success();
}

LogicalResult shapes::setShape(Value value, ArrayRef<int64_t> shape) {
  if (failed(checkExtents(value.getLoc(), shape)))
    return failure();
  auto declared = cast<ShapedType>(value.getType());
  ShapedType refined = declared.clone(shape);
  if (failed(verifyCompatibleShape(declared, refined)))
    return emitError(value.getLoc())
           << "extents disagree: " << declared << " would be " << refined;
  if (refined == declared)
    return success();
  value.setType(refined);
  ImplicitLocOpBuilder b(value.getLoc(), value.getContext());
  b.setInsertionPointAfterValue(value);
  Value old = isa<TensorType>(declared)
                  ? Value(tensor::CastOp::create(b, declared, value))
                  : Value(memref::CastOp::create(b, declared, value));
  value.replaceAllUsesExcept(old, old.getDefiningOp());
  return success();
}

/// Gives every result of `op` one shape, and checks it against its operands.
static LogicalResult settle(Operation *op, ArrayRef<int64_t> shape) {
  dropOperandCasts(op);
  for (Value result : op->getResults())
    if (failed(setShape(result, shape)))
      return failure();
  return verify(op, /*verifyRecursively=*/false);
}

/// Replaces `op` by a static tensor.
static LogicalResult replaceByStatic(Operation *op, Value tensor) {
  IRRewriter b(op);
  Value result = op->getResult(0);
  if (failed(setShape(result, *findShape(tensor))))
    return failure();
  b.replaceOp(op, tensor);
  return success();
}

static LogicalResult replaceByEmpty(Operation *op, ArrayRef<int64_t> shape) {
  if (failed(checkExtents(op->getLoc(), shape)))
    return failure();
  OpBuilder b(op);
  return replaceByStatic(
      op, tensor::EmptyOp::create(b, op->getLoc(), shape,
                                  getElementTypeOrSelf(op->getResult(0))));
}

//===----------------------------------------------------------------------===//
// Ops that are told their extents
//===----------------------------------------------------------------------===//

static LogicalResult refineSized(Operation *op, MutableOperandRange sizes) {
  auto type = cast<ShapedType>(op->getResultTypes()[0]);
  OpBuilder b(op);
  std::optional<Extents> shape = getConstantIntValues(
      getMixedValues(type.getShape(), OperandRange(sizes), b));
  if (!shape)
    return success();
  sizes.clear();
  return settle(op, *shape);
}

/// Moves a slice's constant operands into its attributes.
template <typename SliceOp>
static void foldSliceOperands(SliceOp slice) {
  auto fold = [](SmallVector<OpFoldResult> mixed, MutableOperandRange dynamic) {
    (void)foldDynamicIndexList(mixed);
    auto [numbers, values] = decomposeMixedValues(mixed);
    dynamic.assign(values);
    return numbers;
  };
  slice.setStaticOffsets(
      fold(slice.getMixedOffsets(), slice.getOffsetsMutable()));
  slice.setStaticSizes(fold(slice.getMixedSizes(), slice.getSizesMutable()));
  slice.setStaticStrides(
      fold(slice.getMixedStrides(), slice.getStridesMutable()));
}

static LogicalResult refineSlice(tensor::ExtractSliceOp slice) {
  std::optional<Extents> sizes = getConstantIntValues(slice.getMixedSizes());
  if (!sizes)
    return success();
  Extents shape;
  llvm::SmallBitVector dropped = slice.getDroppedDims();
  for (auto [axis, size] : llvm::enumerate(*sizes))
    if (!dropped[axis])
      shape.push_back(size);
  // Upstream wants even an empty slice to start at an element.
  if (llvm::is_contained(shape, 0))
    return replaceByEmpty(slice, shape);
  if (failed(checkExtents(slice.getLoc(), shape)))
    return failure();
  foldSliceOperands(slice);
  return settle(slice, shape);
}

static LogicalResult refineInsertion(tensor::InsertSliceOp slice) {
  std::optional<Extents> sizes = getConstantIntValues(slice.getMixedSizes()),
                         source = findShape(slice.getSource()),
                         shape = findShape(slice.getDest());
  if (!shape)
    return success();
  if (!sizes || !source) {
    // The slice may be empty, and upstream allows only a value to start past
    // the end.
    OpBuilder b(slice);
    slice.getOffsetsMutable().assign(getValueOrCreateConstantIndexOp(
        b, slice.getLoc(), slice.getMixedOffsets()));
    slice.setStaticOffsets(Extents(shape->size(), ShapedType::kDynamic));
    slice.getDestMutable().set(lookThroughCasts(slice.getDest()));
    return setShape(slice, *shape);
  }
  if (llvm::is_contained(*sizes, 0) && llvm::is_contained(*source, 0))
    return replaceByStatic(slice, lookThroughCasts(slice.getDest()));
  if (failed(checkExtents(slice.getLoc(), *sizes)))
    return failure();
  foldSliceOperands(slice);
  return settle(slice, *shape);
}

static LogicalResult refinePad(tensor::PadOp pad) {
  std::optional<Extents> low = getConstantIntValues(pad.getMixedLowPad()),
                         high = getConstantIntValues(pad.getMixedHighPad()),
                         shape = findShape(pad.getSource());
  if (!low || !high || !shape)
    return success();
  for (auto [extent, before, after] : llvm::zip_equal(*shape, *low, *high)) {
    if (!llvm::isInt<60>(before) || !llvm::isInt<60>(after))
      return pad.emitOpError("pads by more than can be addressed");
    extent += before + after;
  }
  if (failed(checkExtents(pad.getLoc(), *shape)))
    return failure();
  pad.getLowMutable().clear();
  pad.getHighMutable().clear();
  pad.setStaticLow(*low);
  pad.setStaticHigh(*high);
  return settle(pad, *shape);
}

static LogicalResult checkReshape(Operation *op, ArrayRef<int64_t> from,
                                  ArrayRef<int64_t> to) {
  if (failed(checkExtents(op->getLoc(), to)))
    return failure();
  if (ShapedType::getNumElements(from) == ShapedType::getNumElements(to))
    return success();
  return op->emitOpError() << "cannot reshape [" << from << "] to [" << to
                           << "]";
}

static LogicalResult refineExpansion(tensor::ExpandShapeOp expand) {
  std::optional<Extents> source = findShape(expand.getSrc()),
                         shape =
                             getConstantIntValues(expand.getMixedOutputShape());
  if (!source || !shape)
    return success();
  if (failed(checkReshape(expand, *source, *shape)))
    return failure();
  expand.getOutputShapeMutable().clear();
  expand.setStaticOutputShape(*shape);
  return settle(expand, *shape);
}

static LogicalResult refineReshape(tensor::ReshapeOp reshape) {
  std::optional<Extents> source = findShape(reshape.getSource());
  auto type = dyn_cast<RankedTensorType>(reshape.getType());
  if (!source || !type)
    return success();
  Extents shape(type.getShape());
  auto list = reshape.getShape().getDefiningOp<tensor::FromElementsOp>();
  DenseIntElementsAttr constant;
  matchPattern(reshape.getShape(), m_Constant(&constant));
  for (auto [axis, extent] : llvm::enumerate(shape)) {
    if (constant)
      extent = constant.getValues<APInt>()[axis].getSExtValue();
    else if (list)
      extent = getConstantIntValue(list.getElements()[axis]).value_or(extent);
  }
  if (ShapedType::isDynamicShape(shape))
    return success();
  if (failed(checkReshape(reshape, *source, shape)))
    return failure();
  if (llvm::is_contained(shape, 0))
    return replaceByEmpty(reshape, shape);
  ImplicitLocOpBuilder b(reshape.getLoc(), reshape);
  return replaceByStatic(
      reshape, buildReshape(b, lookThroughCasts(reshape.getSource()), shape));
}

//===----------------------------------------------------------------------===//
// Ops that take their extents from their operands
//===----------------------------------------------------------------------===//

static LogicalResult refineCollapse(tensor::CollapseShapeOp collapse) {
  std::optional<Extents> source = findShape(collapse.getSrc());
  if (!source)
    return success();
  Extents shape;
  for (const ReassociationIndices &group : collapse.getReassociationIndices())
    shape.push_back(ShapedType::getNumElements(
        ArrayRef(*source).slice(group.front(), group.size())));
  return settle(collapse, shape);
}

static LogicalResult refineConcat(tensor::ConcatOp concat) {
  Extents shape;
  for (Value input : concat.getInputs()) {
    std::optional<Extents> part = findShape(input);
    if (!part)
      return success();
    if (shape.empty())
      shape = *part;
    else
      shape[concat.getDim()] += (*part)[concat.getDim()];
  }
  return settle(concat, shape);
}

static LogicalResult refineCast(Operation *cast) {
  dropOperandCasts(cast);
  Value source = cast->getOperand(0);
  Type type = cast->getResultTypes()[0];
  if (!isStatic(source)) {
    assertAtRunTime(cast);
    return success();
  }
  if (failed(verifyCompatibleShape(source.getType(), type)))
    return cast->emitError() << "extents disagree: " << source.getType()
                             << " is cast to " << type;
  if (source.getType() == type)
    IRRewriter(cast).replaceOp(cast, source);
  return success();
}

static LogicalResult refineElementwise(Operation *op) {
  std::optional<Extents> shape;
  for (Value operand : op->getOperands()) {
    if (!isa<TensorType>(operand.getType()))
      continue;
    std::optional<Extents> own = findShape(operand);
    if (!own)
      return success();
    if (shape && shape != own)
      return op->emitOpError() << "has operands whose extents disagree: ["
                               << *shape << "] and [" << *own << "]";
    shape = own;
  }
  return shape ? settle(op, *shape) : success();
}

static LogicalResult refineLines(Operation *op) {
  std::optional<Extents> shape = findShape(op->getOperand(0));
  if (!shape)
    return success();
  unsigned along = getLineDimension(op);
  auto result = cast<ShapedType>(op->getResult(0).getType());
  if (!result.isDynamicDim(along))
    (*shape)[along] = result.getDimSize(along);
  return settle(op, *shape);
}

static LogicalResult refineDestinationStyle(DestinationStyleOpInterface op) {
  dropOperandCasts(op);
  // These want a `?` on both sides, or on neither.
  if (isa<linalg::BroadcastOp, linalg::MapOp, linalg::ReduceOp,
          linalg::TransposeOp>(*op) &&
      !llvm::all_of(op->getOperands(), isStatic))
    op = generalize(cast<linalg::LinalgOp>(*op));
  for (OpResult result : op->getResults())
    if (std::optional<Extents> shape =
            findShape(op.getTiedOpOperand(result)->get());
        shape && failed(setShape(result, *shape)))
      return failure();
  if (auto structured = dyn_cast<linalg::LinalgOp>(*op);
      structured && failed(checkLoopExtents(structured)))
    return failure();
  return verify(op, /*verifyRecursively=*/false);
}

/// A tile's size must be a number exactly where the packed type has one.
template <typename Op>
static LogicalResult refinePacking(Op op, Value packed) {
  if (findShape(packed)) {
    std::optional<Extents> tiles = getConstantIntValues(op.getMixedTiles());
    if (!tiles)
      return success();
    op.getInnerTilesMutable().clear();
    op.setStaticInnerTiles(*tiles);
  }
  return refineDestinationStyle(op);
}

LogicalResult shapes::refineTypes(Operation *op) {
  if (llvm::all_of(op->getOperands(), isStatic) &&
      llvm::all_of(op->getResults(), isStatic) &&
      !isa<tensor::ExtractSliceOp, tensor::InsertSliceOp, tensor::ReshapeOp>(
          op))
    return success();
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<tensor::EmptyOp, tensor::SplatOp>([](auto sized) {
        return refineSized(sized, sized.getDynamicSizesMutable());
      })
      .Case<bufferization::AllocTensorOp>([](auto sized) {
        return sized.getCopy()
                   ? refineElementwise(sized)
                   : refineSized(sized, sized.getDynamicSizesMutable());
      })
      .Case<memref::AllocOp, memref::AllocaOp>([](auto sized) {
        return refineSized(sized, sized.getDynamicSizesMutable());
      })
      .Case([](tensor::GenerateOp generate) {
        return refineSized(generate, generate.getDynamicExtentsMutable());
      })
      .Case(refineSlice)
      .Case(refineInsertion)
      .Case(refinePad)
      .Case(refineExpansion)
      .Case(refineReshape)
      .Case(refineCollapse)
      .Case(refineConcat)
      .Case<tensor::CastOp, memref::CastOp>(refineCast)
      .Case<tensor::BitcastOp>(refineElementwise)
      .Case<logos::SortOp, CumulateOp, logos::ScatterOp>(refineLines)
      .Case<tensor::ExtractOp, memref::LoadOp, memref::StoreOp, memref::CopyOp,
            memref::DeallocOp>([](Operation *access) {
        dropOperandCasts(access);
        return verify(access);
      })
      .Case([](linalg::PackOp pack) {
        return refinePacking(pack, pack.getDest());
      })
      .Case([](linalg::UnPackOp unpack) {
        return refinePacking(unpack, unpack.getSource());
      })
      .Case<linalg::LinalgOp, linalg::SoftmaxOp, tensor::InsertOp>(
          [](Operation *destined) {
            return refineDestinationStyle(
                cast<DestinationStyleOpInterface>(destined));
          })
      .Default([](Operation *other) {
        return OpTrait::hasElementwiseMappableTraits(other)
                   ? refineElementwise(other)
                   : success();
      });
}
