//===- Utils.cpp - Small queries and builders on upstream dialects --------===//

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/RuntimeVerifiableOpInterface.h"

using namespace mlir;

Type logos::toSignless(Type type) {
  if (!type.isInteger())
    return type;
  return IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth());
}

unsigned logos::getScalarWidth(Type type) {
  return type.isIndex() ? IndexType::kInternalStorageBitWidth
                        : type.getIntOrFloatBitWidth();
}

uint64_t logos::countElements(ArrayRef<int64_t> shape) {
  uint64_t count = 1;
  for (int64_t extent : shape)
    if (ShapedType::isStatic(extent))
      count = llvm::SaturatingMultiply<uint64_t>(count, extent);
  return count;
}

Value logos::lookThroughFill(Value value) {
  auto fill = value.getDefiningOp<linalg::FillOp>();
  if (fill && fill.value().getType() == getElementTypeOrSelf(value))
    return fill.value();
  if (auto splat = value.getDefiningOp<tensor::SplatOp>())
    return splat.getInput();
  return value;
}

TypedAttr logos::getUniformConstant(Value value) {
  Attribute constant;
  if (!matchPattern(lookThroughFill(value), m_Constant(&constant)))
    return nullptr;
  if (auto splat = dyn_cast<SplatElementsAttr>(constant))
    constant = splat.getSplatValue<Attribute>();
  if (!isa<IntegerAttr, FloatAttr>(constant))
    return nullptr;
  return cast<TypedAttr>(constant);
}

bool logos::isPlainTensor(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.hasStaticShape() && !tensor.getEncoding();
}

bool logos::isDynamic(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped && !shaped.hasStaticShape();
}

ArrayRef<char> logos::getStoredBytes(Attribute constant) {
  if (auto dense = dyn_cast_if_present<DenseIntOrFPElementsAttr>(constant))
    return dense.getRawData();
  if (auto resource = dyn_cast_if_present<DenseResourceElementsAttr>(constant))
    return resource.getData();
  return {};
}

Value logos::getReshapeSource(Operation *op) {
  if (!isa_and_present<tensor::CollapseShapeOp, tensor::ExpandShapeOp,
                       tensor::ReshapeOp, tensor::CastOp>(op))
    return nullptr;
  Value source = op->getOperand(0);
  return isPlainTensor(source.getType()) &&
                 isPlainTensor(op->getResult(0).getType())
             ? source
             : nullptr;
}

Value logos::stripReshapes(Value value) {
  while (Value source = getReshapeSource(value.getDefiningOp()))
    value = source;
  return value;
}

Value logos::buildReshape(ImplicitLocOpBuilder &b, Value tensor,
                          ArrayRef<int64_t> shape) {
  auto from = cast<RankedTensorType>(tensor.getType());
  RankedTensorType to = from.clone(shape);
  if (from == to)
    return tensor;
  auto groups = getReassociationIndicesForReshape(from, to);
  if (!groups) {
    Value flat = buildReshape(b, tensor, from.getNumElements());
    return buildReshape(b, flat, shape);
  }
  if (from.getRank() > to.getRank())
    return tensor::CollapseShapeOp::create(b, to, tensor, *groups);
  return tensor::ExpandShapeOp::create(b, to, tensor, *groups);
}

Value logos::buildBitcast(ImplicitLocOpBuilder &b, Value tensor, Type element) {
  TensorType type = cast<TensorType>(tensor.getType()).clone(element);
  return type == tensor.getType() ? tensor
                                  : tensor::BitcastOp::create(b, type, tensor);
}

/// `arith.truncf` alone turns what is too large into a NaN of either sign.
static Value saturateToE4M3(ImplicitLocOpBuilder &builder, Value element,
                            FloatType to) {
  auto constant = [&](TypedAttr value) {
    return arith::ConstantOp::create(builder, value);
  };
  float largest = APFloat::getLargest(to.getFloatSemantics()).convertToFloat();
  Value clamped = arith::MinimumFOp::create(
      builder, element, constant(builder.getF32FloatAttr(largest)));
  clamped = arith::MaximumFOp::create(
      builder, clamped, constant(builder.getF32FloatAttr(-largest)));
  Value bits =
      arith::BitcastOp::create(builder, builder.getI8Type(),
                               arith::TruncFOp::create(builder, to, clamped));
  Value isNan = arith::CmpFOp::create(builder, arith::CmpFPredicate::UNO,
                                      element, element);
  bits = arith::SelectOp::create(
      builder, isNan, constant(builder.getI8IntegerAttr(0x7f)), bits);
  return arith::BitcastOp::create(builder, to, bits);
}

Value logos::buildCast(ImplicitLocOpBuilder &builder, Value element, Type to) {
  if (auto e4m3 = dyn_cast<Float8E4M3FNType>(to))
    return saturateToE4M3(builder, element, e4m3);
  if (isa<FloatType>(to))
    return arith::TruncFOp::create(builder, to, element);
  return arith::TruncIOp::create(builder, to, element);
}

Value logos::flipNegatives(ImplicitLocOpBuilder &b, Value bits) {
  auto constant = [&](int64_t value) {
    return createScalarOrSplatConstant(b, b.getLoc(), bits.getType(), value);
  };
  Value sign = arith::ShRSIOp::create(b, bits, constant(31));
  Value mask = arith::ShRUIOp::create(b, sign, constant(1));
  return arith::XOrIOp::create(b, bits, mask);
}

Value logos::buildOrderedKey(ImplicitLocOpBuilder &b, Value real,
                             int32_t nanKey) {
  Type type = b.getI32Type();
  if (auto lanes = dyn_cast<VectorType>(real.getType()))
    type = lanes.clone(type);
  Value isNan = arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, real, real);
  Value key = flipNegatives(b, arith::BitcastOp::create(b, type, real));
  return arith::SelectOp::create(
      b, isNan,
      createScalarOrSplatConstant(b, b.getLoc(), type,
                                  APInt(32, nanKey, /*isSigned=*/true)),
      key);
}

TypedAttr logos::getIdentity(ImplicitLocOpBuilder &b, arith::AtomicRMWKind kind,
                             Type type) {
  auto real = dyn_cast<FloatType>(type);
  bool isFinite = real && !APFloat::semanticsHasInf(real.getFloatSemantics());
  return arith::getIdentityValueAttr(kind, type, b, b.getLoc(), isFinite);
}

LogicalResult logos::checkLoopExtents(linalg::LinalgOp op) {
  struct Witness {
    int64_t extent = ShapedType::kDynamic;
    unsigned operand = 0, axis = 0;
  };
  SmallVector<Witness> loops(op.getNumLoops());
  for (OpOperand &operand : op->getOpOperands()) {
    AffineMap map = op.getMatchingIndexingMap(&operand);
    for (auto [axis, extent] : llvm::enumerate(op.getShape(&operand))) {
      auto loop = dyn_cast<AffineDimExpr>(map.getResult(axis));
      if (!loop || ShapedType::isDynamic(extent))
        continue;
      Witness &first = loops[loop.getPosition()];
      if (ShapedType::isDynamic(first.extent))
        first = {extent, operand.getOperandNumber(), unsigned(axis)};
      if (first.extent != extent)
        return op.emitOpError()
               << "has extents that disagree: dimension " << first.axis
               << " of operand " << first.operand << " is " << first.extent
               << ", but dimension " << axis << " of operand "
               << operand.getOperandNumber() << " is " << extent;
    }
  }
  if (llvm::any_of(op.getStaticLoopRanges(),
                   [](int64_t extent) { return extent <= 0; }))
    return success();
  for (OpOperand &operand : op->getOpOperands())
    if (llvm::is_contained(op.getShape(&operand), 0))
      return op.emitOpError()
             << "indexes operand " << operand.getOperandNumber()
             << ", which is empty";
  return success();
}

linalg::GenericOp logos::generalize(linalg::LinalgOp op) {
  if (auto generic = dyn_cast<linalg::GenericOp>(*op))
    return generic;
  IRRewriter rewriter(op);
  auto generic = linalg::GenericOp::create(
      rewriter, op.getLoc(), op->getResultTypes(), op.getDpsInputs(),
      op.getDpsInits(), op.getIndexingMapsArray(), op.getIteratorTypesArray());
  generic.getRegion().takeBody(op->getRegion(0));
  rewriter.replaceOp(op, generic);
  return generic;
}

Value logos::findViewedBuffer(Value value) {
  while (Operation *op = value.getDefiningOp()) {
    if (!isa<ViewLikeOpInterface, bufferization::ToTensorOp,
             tensor::ExtractSliceOp>(op))
      break;
    value = op->getOperand(0);
  }
  return value;
}

bool logos::writesBuffer(Operation *op, Value operand) {
  if (auto source = dyn_cast<bufferization::ToTensorOp>(op))
    return source.getWritable();
  return isa<BaseMemRefType>(operand.getType()) &&
         hasEffect<MemoryEffects::Write>(op, operand);
}

void logos::assertAtRunTime(Operation *op) {
  OpBuilder b(op);
  if (auto verifiable = dyn_cast<RuntimeVerifiableOpInterface>(op))
    verifiable.generateRuntimeVerification(
        b, op->getLoc(),
        [](Operation *, StringRef message) { return message.str(); });
}

void logos::replaceByBlock(Operation *op, Block *block) {
  IRRewriter rewriter(op);
  Operation *yield = block->getTerminator();
  rewriter.inlineBlockBefore(block, op);
  rewriter.replaceOp(op, yield->getOperands());
  rewriter.eraseOp(yield);
}

void logos::moveToHeap(RewriterBase &rewriter, memref::AllocaOp alloca) {
  rewriter.setInsertionPoint(alloca);
  rewriter.replaceOpWithNewOp<memref::AllocOp>(
      alloca, alloca.getType(), alloca.getDynamicSizes(),
      alloca.getSymbolOperands(), alloca.getAlignmentAttr());
}

void logos::eraseUnusedOps(Operation *root,
                           function_ref<bool(Operation *)> mayErase) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != root && (!mayErase || mayErase(op)) && isOpTriviallyDead(op))
      op->erase();
  });
}

LogicalResult logos::requireLowered(Operation *op) {
  if (llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>) ||
      op->getParentOp()->getName().getDialectNamespace() == "logos")
    return op->emitOpError("must be lowered to loops before this pass");
  return success();
}
