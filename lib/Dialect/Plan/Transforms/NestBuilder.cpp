//===- NestBuilder.cpp - A Plan, from the scalar ops that it runs ---------===//

#include "logos/Dialect/Plan/Transforms/NestBuilder.h"

#include "logos/Analysis/Loops.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;
using namespace logos;
using namespace logos::plan;

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

void plan::widenTo(Plan::Operand &operand, Type type) {
  operand.widenings.assign(type != operand.storedType,
                           {type, operand.getZeroPoint()});
}

/// The narrowest type in which a side's values are exact.
static Type getExactType(const Plan::Operand &side) {
  Type stored = side.storedType;
  int64_t zeroPoint = side.getZeroPoint();
  if (zeroPoint == 0)
    return stored;
  bool fits = stored.getIntOrFloatBitWidth() <= 8 && llvm::isInt<15>(zeroPoint);
  return IntegerType::get(stored.getContext(), fits ? 16 : 32);
}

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

void plan::pairSides(Plan &plan) {
  Plan::Operand &weights = plan.contraction->weights;
  auto [lhs, rhs] =
      getPairedTypes(getExactType(plan.input), getExactType(weights));
  widenTo(plan.input, lhs);
  widenTo(weights, rhs);
}

//===----------------------------------------------------------------------===//
// Scalars
//===----------------------------------------------------------------------===//

Value NestBuilder::like(Value model, double number) {
  Type type = model.getType();
  return arith::ConstantOp::create(
      *this, isa<FloatType>(type)
                 ? TypedAttr(getFloatAttr(type, number))
                 : TypedAttr(getIntegerAttr(type, int64_t(number))));
}

Value NestBuilder::widen(Value scalar, bool isUnsigned) {
  if (Value known = isUnsigned ? nullptr : restored.lookup(scalar))
    return known;
  Type type = scalar.getType(), wide = getWorkingType(type);
  if (type == wide)
    return scalar;
  if (isa<FloatType>(type))
    return createOrFold<arith::ExtFOp>(wide, scalar);
  if (isUnsigned)
    return createOrFold<arith::ExtUIOp>(wide, scalar);
  return createOrFold<arith::ExtSIOp>(wide, scalar);
}

/// The value of `type` that `wide` is an extension of, or null.
static Value findExtended(Value wide, Type type) {
  Operation *op = wide.getDefiningOp();
  bool extends =
      isa_and_present<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp>(op);
  return extends && op->getOperand(0).getType() == type ? op->getOperand(0)
                                                        : nullptr;
}

Value NestBuilder::narrow(Value scalar, Type type) {
  if (Value known = findExtended(scalar, type))
    return known;
  return convertScalarToDtype(*this, getLoc(), scalar, type,
                              /*isUnsignedCast=*/false);
}

Value NestBuilder::restore(Value wide, Type type) {
  Value scalar = narrow(wide, type);
  // An operand extends i1 by zeros, and `widen` by its sign.
  if (!type.isInteger(1))
    restored[scalar] = wide;
  return scalar;
}

void NestBuilder::copy(Operation &op, IRMapping &values) {
  Value same;
  if (isa<arith::ExtFOp>(op) && op.getResult(0).getType().isF32())
    same = restored.lookup(values.lookup(op.getOperand(0)));
  else if (isa<arith::TruncFOp, arith::TruncIOp>(op))
    same = findExtended(values.lookup(op.getOperand(0)),
                        op.getResult(0).getType());
  if (same)
    values.map(op.getResult(0), same);
  else
    clone(op, values);
}

//===----------------------------------------------------------------------===//
// Stages
//===----------------------------------------------------------------------===//

Value NestBuilder::openMap(Type type) {
  map = {&regions.emplace_back().emplaceBlock()};
  restored.clear();
  setInsertionPointToEnd(map.body);
  return map.body->addArgument(type, getLoc());
}

void NestBuilder::closeMap(Value element) {
  Block &body = *map.body;
  logos::YieldOp::create(*this, element);
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(body)))
    if (isOpTriviallyDead(&op))
      op.erase();
  for (unsigned i = body.getNumArguments(); i-- > 1;) {
    if (!body.getArgument(i).use_empty())
      continue;
    body.eraseArgument(i);
    map.operands.erase(&map.operands[i - 1]);
  }
  if (element != body.getArgument(0) || !llvm::hasSingleElement(body))
    plan.stages.emplace_back(std::move(map));
}

Value NestBuilder::read(Plan::Operand operand) {
  Type type = operand.isTable ? operand.value.getType()
                              : getWorkingType(operand.storedType);
  if (!operand.isTable)
    widenTo(operand, type);
  if (!map.body) {
    plan.input = std::move(operand);
    return openMap(type);
  }
  map.operands.push_back(std::move(operand));
  return map.body->addArgument(type, getLoc());
}

Value NestBuilder::contract(const Plan::Operand &input,
                            const Plan::Contraction &contraction) {
  plan.input = input;
  plan.contraction = contraction;
  pairSides(plan);
  return openMap(getWorkingType(input.storedType));
}

Value NestBuilder::reduce(Value term, const Plan::Reduce &next) {
  if (plan.folds())
    return term == map.body->getArgument(0) && continueFold(plan, next)
               ? term
               : nullptr;
  closeMap(term);
  plan.stages.emplace_back(next);
  return openMap(term.getType());
}

Value NestBuilder::emit(const Plan &source,
                        function_ref<Value(const Plan::Operand &)> read) {
  Value element = source.contraction
                      ? contract(source.input, *source.contraction)
                      : read(source.input);
  for (const Plan::Stage &stage : source.stages) {
    if (const auto *step = std::get_if<Plan::Map>(&stage)) {
      IRMapping values;
      values.map(step->body->getArgument(0), element);
      values.map(step->body->getArguments().drop_front(),
                 llvm::map_to_vector(step->operands, read));
      for (Operation &op : step->body->without_terminator())
        copy(op, values);
      element = values.lookup(step->body->back().getOperand(0));
    } else if (const auto *next = std::get_if<Plan::Reduce>(&stage)) {
      element = reduce(element, *next);
      if (!element)
        return nullptr;
    }
  }
  return narrow(element, source.result.storedType);
}

/// The operand of a last truncation that a cast does in the same way.
static Value getCastSource(Value element) {
  Operation *op = element.getDefiningOp();
  auto rounding = dyn_cast_if_present<arith::TruncFOp>(op);
  bool same = isa_and_present<arith::TruncIOp>(op) ||
              (rounding && !rounding.getRoundingmode() &&
               !isa<Float8E4M3FNType>(element.getType()));
  if (same && op->getOperand(0).getType() == getWorkingType(element.getType()))
    return op->getOperand(0);
  return nullptr;
}

Plan NestBuilder::finish(Value element, ArrayRef<Plan::Loop> loops,
                         ArrayRef<int64_t> strides, RankedTensorType type) {
  Type stored = type.getElementType();
  Value source = getCastSource(element);
  closeMap(source ? source : widen(element));
  if (plan.moves() && isExactWidening(plan.input.storedType, stored))
    widenTo(plan.input, stored);
  else if (stored != getWorkingType(stored))
    plan.stages.emplace_back(Plan::Cast{stored});
  plan.result = {.storedType = stored, .strides = llvm::to_vector(strides)};
  plan.resultType = type;
  plan.loops.assign(loops);
  normalizeLoops(plan);
  nameLoops(plan);
  return plan;
}
