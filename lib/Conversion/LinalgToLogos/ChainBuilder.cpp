//===- ChainBuilder.cpp - The stream ops of one chain ---------------------===//

#include "ChainBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;

/// `runs`, without padding, as a mapping.
static Mapping toMapping(ArrayRef<Run> runs) {
  return Mapping(llvm::map_to_vector(
      runs, [](const Run &run) { return Digit{run, Count(run.count())}; }));
}

/// The digits of `mapping` that `wanted` has, in their order.
static Mapping select(const Mapping &mapping, const DigitSet &wanted) {
  SmallVector<Run> runs;
  for (const Digit &digit : mapping.digits())
    llvm::append_range(runs, wanted.intersect(DigitSet(digit)).runs());
  return toMapping(runs);
}

Value ChainBuilder::toDm(const View &view) {
  Value tensor = view.source;
  if (!isa<TensorType>(tensor.getType()))
    tensor = tensor::FromElementsOp::create(
        b, RankedTensorType::get({}, tensor.getType()), tensor);
  // Whole runs, so that no fetch can disagree with the cuts of the layout.
  SmallVector<Run> runs;
  for (const Axis &axis : axes.getAxes())
    llvm::append_range(runs, DigitSet::of(view.layout)
                                 .intersect(DigitSet::of(Mapping(axis)))
                                 .runs());
  auto type = DmType::get(b.getContext(), view.storedType, axes,
                          {.element = toMapping(runs)});
  return ToDmOp::create(b, type, tensor, view.layout.str());
}

Value ChainBuilder::fetch(Value dm, const Mapping &steps, const Mapping &packet,
                          Type type, int64_t zeroPoint) {
  return CollectOp::create(
      b, FetchOp::create(b, dm, steps, packet, type, zeroPoint));
}

//===----------------------------------------------------------------------===//
// Contractions
//===----------------------------------------------------------------------===//

/// The narrowest type in which a side's values are exact.
static Type getExactType(const ChainBuilder::Side &side) {
  Type stored = side.view.storedType;
  if (side.zeroPoint == 0)
    return stored;
  bool fits =
      stored.getIntOrFloatBitWidth() <= 8 && llvm::isInt<15>(side.zeroPoint);
  return IntegerType::get(stored.getContext(), fits ? 16 : 32);
}

/// The types in which align can pair two sides.
static std::pair<Type, Type> getPairedTypes(Type lhs, Type rhs) {
  Builder b(lhs.getContext());
  if (lhs.isInteger() &&
      std::max(lhs.getIntOrFloatBitWidth(), rhs.getIntOrFloatBitWidth()) == 8)
    return {lhs.isInteger(8) ? lhs : b.getI8Type(),
            rhs.isInteger(8) ? rhs : b.getI8Type()};
  for (Type type : {lhs, rhs, Type(b.getBF16Type())})
    if (isExactWidening(lhs, type) && isExactWidening(rhs, type))
      return {type, type};
  return {getAccumulatorType(lhs), getAccumulatorType(lhs)};
}

Value ChainBuilder::startContracting(const Side &input, const Side &weights,
                                     ArrayRef<Mapping> summed, Product product,
                                     const Knobs &knobs) {
  auto [inputType, weightType] =
      getPairedTypes(getExactType(input), getExactType(weights));
  Mapping steps = time, packet;
  if (!summed.empty()) {
    steps = Mapping::join({time, Mapping::join(summed.drop_back())});
    packet = summed.back();
  }
  int64_t lanes = getFlitLanes(inputType);
  bool joinFlits = packet.size() > lanes;
  if (joinFlits)
    packet = packet.padToMultiple(2 * lanes);

  Value trf =
      ToTrfOp::create(b,
                      fetch(toDm(weights.view),
                            select(steps, DigitSet::of(weights.view.layout)),
                            packet, weightType, weights.zeroPoint),
                      /*rows=*/int64_t(1));
  Value pairs = AlignOp::create(
      b, fetch(toDm(input.view), steps, packet, inputType, input.zeroPoint),
      trf, joinFlits);
  auto contract = ContractOp::create(b, pairs, 2 * lanes);
  if (product != Product::Mul)
    contract.setProduct(product);
  auto accumulate =
      AccumulateOp::create(b, contract, AccumulateKind::Interleaved, time);
  knobs.writeTo(contract);
  knobs.writeTo(accumulate);
  stream = accumulate;
  return openRegion(typeOf(stream).getElementType());
}

//===----------------------------------------------------------------------===//
// Scalars
//===----------------------------------------------------------------------===//

Value ChainBuilder::widen(Value scalar) {
  Type type = scalar.getType(), wide = getAccumulatorType(type);
  if (type == wide)
    return scalar;
  if (Value known = restored.lookup(scalar))
    return known;
  if (isa<FloatType>(type))
    return scalars.createOrFold<arith::ExtFOp>(wide, scalar);
  return scalars.createOrFold<arith::ExtSIOp>(wide, scalar);
}

Value ChainBuilder::narrow(Value scalar, Type type) {
  return convertScalarToDtype(scalars, scalars.getLoc(), scalar, type,
                              /*isUnsignedCast=*/false);
}

Value ChainBuilder::restore(Value wide, Type type) {
  Value scalar = narrow(wide, type);
  // A fetch extends i1 by zeros, and `widen` by its sign.
  if (!type.isInteger(1))
    restored[scalar] = wide;
  return scalar;
}

Value ChainBuilder::openRegion(Type type) {
  region = std::make_unique<Block>();
  registers.clear();
  restored.clear();
  scalars.setInsertionPointToEnd(region.get());
  return region->addArgument(type, b.getLoc());
}

Value ChainBuilder::startReading(const View &view, Type type) {
  stream = toDm(view);
  return restore(openRegion(getAccumulatorType(type)), type);
}

Value ChainBuilder::read(const View &view, Type type) {
  if (TypedAttr constant = getUniformConstant(view.source);
      constant && constant.getType() == type)
    return arith::ConstantOp::create(scalars, constant);
  registers.push_back(view);
  return restore(region->addArgument(getAccumulatorType(type), b.getLoc()),
                 type);
}

//===----------------------------------------------------------------------===//
// The vector engine
//===----------------------------------------------------------------------===//

void ChainBuilder::enterVectorEngine() {
  if (isa<DmType>(stream.getType()))
    stream = fetch(stream, time, {}, region->getArgument(0).getType());
  if (cast<StreamType>(stream.getType()).getPosition() != Position::Vector)
    stream = VectorInitOp::create(b, stream);
}

void ChainBuilder::closeRegion(Value element) {
  if (element == region->getArgument(0))
    return;
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*region)))
    if (op.use_empty() && !llvm::is_contained(op.getResults(), element))
      op.erase();

  SmallVector<Value> operands;
  for (auto [view, argument] :
       llvm::zip_equal(registers, region->getArguments().drop_front())) {
    Value dm = toDm(view);
    operands.push_back(ToVrfOp::create(
        b, fetch(dm, typeOf(dm).getFrame().element, {}, argument.getType())));
  }
  enterVectorEngine();
  stream = VectorMapOp::create(b, stream, operands,
                               [&](OpBuilder &body, ValueRange arguments) {
                                 IRMapping mapping;
                                 mapping.map(region->getArguments(), arguments);
                                 for (Operation &op : *region)
                                   body.clone(op, mapping);
                                 return mapping.lookup(element);
                               });
}

Value ChainBuilder::reduce(Value term, ReduceKind kind, const Mapping &kept,
                           const Knobs &knobs) {
  closeRegion(term);
  enterVectorEngine();
  time = select(time, DigitSet::of(kept));
  auto op = VectorReduceOp::create(b, stream, kind, time, /*foldLanes=*/true);
  knobs.writeTo(op);
  stream = op;
  return openRegion(term.getType());
}

/// The operand of a last truncation that `logos.cast` does in the same way.
static Value getCastSource(Value element) {
  Operation *op = element.getDefiningOp();
  auto rounding = dyn_cast_if_present<arith::TruncFOp>(op);
  bool same = isa_and_present<arith::TruncIOp>(op) ||
              (rounding && !rounding.getRoundingmode() &&
               !isa<Float8E4M3FNType>(element.getType()));
  if (same &&
      op->getOperand(0).getType() == getAccumulatorType(element.getType()))
    return op->getOperand(0);
  return nullptr;
}

Value ChainBuilder::finish(Value element, const Mapping &layout, Type type) {
  Type elementType = element.getType();
  Value source = getCastSource(element);
  closeRegion(source ? source : widen(element));

  if (auto dm = dyn_cast<DmType>(stream.getType())) {
    // Nothing was computed, so the elements only move, or are widened.
    Type stored = dm.getElementType();
    stream = fetch(stream, time, {},
                   isExactWidening(stored, elementType)
                       ? elementType
                       : getAccumulatorType(stored));
  } else if (cast<StreamType>(stream.getType()).getPosition() ==
             Position::Vector) {
    stream = VectorFinalOp::create(b, stream);
  }
  if (typeOf(stream).getElementType() != elementType)
    stream = CastOp::create(b, stream, elementType);
  return FromDmOp::create(b, type, CommitOp::create(b, stream, time),
                          layout.str());
}
