//===- Extents.cpp - Integers that follow from the arguments' extents -----===//

#include "Extents.h"

#include "logos/Dialect/Logos/IR/LogosOps.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace logos;
using namespace logos::from_linalg;
using arith::CmpIPredicate;

static ConstantIntRanges makeRange(int64_t least, int64_t most) {
  return ConstantIntRanges::fromSigned(APInt(64, least, /*isSigned=*/true),
                                       APInt(64, most, /*isSigned=*/true));
}

Extents::Extents(func::FuncOp function)
    : function(function), b(function.getLoc(), function.getContext()) {
  // The program's first op may be erased, and this one is erased as unused.
  b.setInsertionPointToStart(&function.front());
  b.setInsertionPoint(arith::ConstantIndexOp::create(b, 0));
  for (BlockArgument argument : function.getArguments()) {
    unsigned index = argument.getArgNumber();
    auto bounds =
        function.getArgAttrOfType<DenseI64ArrayAttr>(index, kBoundsAttr);
    if (!bounds)
      continue;
    auto type = cast<TensorType>(argument.getType());
    for (unsigned dimension : llvm::seq<unsigned>(type.getRank())) {
      if (!type.isDynamicDim(dimension))
        continue;
      int64_t most = bounds[type.getDynamicDimIndex(dimension)];
      Value extent = tensor::DimOp::create(b, argument, getConstant(dimension));
      given[{index, dimension}] = extent;
      ranges.try_emplace(extent, ConstantIntRanges::maxRange(64));
      require(
          argument.getLoc(),
          apply<arith::CmpIOp>(CmpIPredicate::ule, extent, getConstant(most)),
          llvm::formatv(
              "dimension {0} of argument {1} is past its bound of {2}",
              dimension, index, most)
              .str());
      ranges.find(extent)->second = makeRange(0, most);
    }
  }
}

Value Extents::getConstant(int64_t number) {
  return apply<arith::ConstantIndexOp>(number);
}

Value Extents::getExtent(BlockArgument argument, unsigned dimension) {
  return find(given.lookup({argument.getArgNumber(), dimension}));
}

std::pair<int64_t, int64_t> Extents::getRange(Value known) const {
  const ConstantIntRanges &range = ranges.at(known);
  return {range.smin().getSExtValue(), range.smax().getSExtValue()};
}

const Polynomial &Extents::getPolynomial(Value known) {
  auto [entry, isNew] = polynomials.try_emplace(known.getAsOpaquePointer());
  if (!isNew)
    return entry->second;
  std::optional<int64_t> number = getConstantIntValue(known);
  if (number != 0)
    entry->second = number ? Polynomial{{{}, *number}}
                           : Polynomial{{{polynomials.size()}, 1}};
  byPolynomial.try_emplace(entry->second, known);
  return entry->second;
}

int64_t Extents::findFactor(Value whole, Value part) {
  const Polynomial &large = getPolynomial(whole), &small = getPolynomial(part);
  if (large.empty() || small.empty() || large.begin()->second == INT64_MIN)
    return 0;
  int64_t factor = large.begin()->second / small.begin()->second;
  return apply<arith::MulIOp>(part, getConstant(factor)) == whole ? factor : 0;
}

std::optional<Polynomial> Extents::expand(Operation *op) {
  if (op->getNumOperands() != 2 || !op->getResult(0).getType().isIndex())
    return std::nullopt;
  // Only a division tells a number that has wrapped around from its polynomial.
  auto [least, most] = getRange(op->getOperand(0));
  if (!isa<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op) &&
      (least < 0 || most == INT64_MAX))
    return std::nullopt;
  return combine(op, getPolynomial(op->getOperand(0)),
                 getPolynomial(op->getOperand(1)));
}

Value Extents::intern(Operation *op) {
  auto replaceBy = [&](Value same) {
    op->erase();
    return same;
  };
  auto operands = llvm::map_to_vector<3>(op->getOperands(), [](Value operand) {
    return operand.getAsOpaquePointer();
  });
  if (op->hasTrait<OpTrait::IsCommutative>())
    llvm::sort(operands);
  std::tuple key(op->getName(), op->getPropertiesAsAttribute(), operands);
  if (Value known = built.lookup(key))
    return replaceBy(find(known));

  Value result = op->getResult(0);
  auto range = ConstantIntRanges::maxRange(
      ConstantIntRanges::getStorageBitwidth(result.getType()));
  cast<InferIntRangeInterface>(op).inferResultRanges(
      llvm::map_to_vector(op->getOperands(),
                          [&](Value operand) { return ranges.at(operand); }),
      [&](Value, const ConstantIntRanges &inferred) { range = inferred; });
  if (!isa<arith::ConstantOp>(op)) {
    if (std::optional<APInt> number = range.getConstantValue())
      return replaceBy(apply<arith::ConstantOp>(
          b.getIntegerAttr(result.getType(), *number)));
    if (isa<arith::MinSIOp, arith::MaxSIOp>(op))
      for (unsigned i : {0, 1})
        if (getRange(op->getOperand(i)).second <=
            getRange(op->getOperand(1 - i)).first)
          return replaceBy(op->getOperand(isa<arith::MinSIOp>(op) ? i : 1 - i));
    SmallVector<OpFoldResult> folded;
    if (succeeded(op->fold(folded)) && !folded.empty()) {
      auto same = dyn_cast<Value>(folded[0]);
      if (same != result)
        return replaceBy(same ? find(same)
                              : apply<arith::ConstantOp>(cast<TypedAttr>(
                                    cast<Attribute>(folded[0]))));
    }
  }
  if (std::optional<Polynomial> polynomial = expand(op)) {
    if (polynomial->size() == polynomial->count({}))
      return replaceBy(getConstant((*polynomial)[{}]));
    auto [entry, isNew] = byPolynomial.try_emplace(*polynomial, result);
    if (!isNew)
      return replaceBy(find(entry->second));
    polynomials[result.getAsOpaquePointer()] = *polynomial;
  }
  ranges.try_emplace(result, range);
  return built[key] = result;
}

Value Extents::mirror(Operation *op) {
  auto isExact = [](Type type) {
    return type.isIndex() || type.isInteger(64) || type.isInteger(1);
  };
  if (!op || !llvm::all_of(op->getOperandTypes(), isExact) ||
      !llvm::all_of(op->getResultTypes(), isExact))
    return nullptr;
  using namespace arith;
  bool isFlag =
      op->getNumResults() == 1 && op->getResult(0).getType().isInteger(1);
  if (APInt number; matchPattern(op, m_ConstantInt(&number)))
    return isFlag ? apply<ConstantOp>(b.getBoolAttr(!number.isZero()))
                  : getConstant(number.getSExtValue());
  if (isa<IndexCastOp, IndexCastUIOp>(op) && !isFlag &&
      !op->getOperand(0).getType().isInteger(1))
    return find(op->getOperand(0));
  if (!isa<AddIOp, SubIOp, MulIOp, MinSIOp, MaxSIOp, MinUIOp, MaxUIOp, DivSIOp,
           DivUIOp, FloorDivSIOp, CeilDivSIOp, RemSIOp, RemUIOp, AndIOp, OrIOp,
           XOrIOp, CmpIOp, SelectOp>(op))
    return nullptr;
  SmallVector<Value> operands = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return find(operand); });
  if (llvm::is_contained(operands, Value()))
    return nullptr;
  Operation *copy = b.clone(*op);
  copy->setOperands(operands);
  if (!isFlag)
    copy->getResult(0).setType(b.getIndexType());
  return intern(copy);
}

Value Extents::mirrorScalar(BlockArgument argument) {
  Type type = argument.getType();
  if (argument.getOwner() != &function.front() ||
      !(type.isIndex() || type.isInteger(64)) ||
      function.getArgAttr(argument.getArgNumber(), kStationaryAttr))
    return nullptr;
  Value number = argument;
  if (type.isIndex())
    number = arith::IndexCastOp::create(b, b.getI64Type(), number);
  number = arith::IndexCastOp::create(b, b.getIndexType(), number);
  ranges.try_emplace(number, ConstantIntRanges::maxRange(64));
  return number;
}

Value Extents::find(OpFoldResult integer) {
  auto value = dyn_cast<Value>(integer);
  if (!value)
    return getConstant(*getConstantIntValue(integer));
  if (!ranges.contains(value)) {
    if (!mirrors.contains(value)) {
      auto argument = dyn_cast<BlockArgument>(value);
      Value made =
          argument ? mirrorScalar(argument) : mirror(value.getDefiningOp());
      mirrors[value] = made;
    }
    value = mirrors.at(value);
  }
  while (Value earlier = equals.lookup(value))
    value = earlier;
  return value;
}

void Extents::learn(arith::CmpIOp fact) {
  Value lhs = fact.getLhs(), rhs = fact.getRhs();
  if (!lhs.getType().isIndex())
    return;
  auto narrow = [&](Value value, int64_t least, int64_t most) {
    auto [low, high] = getRange(value);
    if (std::max(low, least) <= std::min(high, most) && low != high)
      ranges.find(value)->second =
          makeRange(std::max(low, least), std::min(high, most));
  };
  auto [least, most] = getRange(rhs);
  switch (fact.getPredicate()) {
  case CmpIPredicate::sgt:
    return narrow(lhs, least + (least != INT64_MAX), INT64_MAX);
  case CmpIPredicate::sge:
    return narrow(lhs, least, INT64_MAX);
  case CmpIPredicate::slt:
    return narrow(lhs, INT64_MIN, most - (most != INT64_MIN));
  case CmpIPredicate::ult:
  case CmpIPredicate::ule:
    if (least >= 0)
      narrow(lhs, 0, most - (fact.getPredicate() == CmpIPredicate::ult));
    return;
  case CmpIPredicate::sle:
    return narrow(lhs, INT64_MIN, most);
  case CmpIPredicate::eq:
    if (rhs.getDefiningOp()->isBeforeInBlock(lhs.getDefiningOp()))
      std::swap(lhs, rhs);
    if (getConstantIntValue(lhs) || getConstantIntValue(rhs))
      return;
    narrow(lhs, getRange(rhs).first, getRange(rhs).second);
    equals[rhs] = lhs;
    return;
  default:
    return;
  }
}

void Extents::require(Location loc, Value condition, StringRef message) {
  if (matchPattern(condition, m_One()))
    return;
  cf::AssertOp::create(b, loc, condition, message);
  if (auto fact = condition.getDefiningOp<arith::CmpIOp>())
    learn(fact);
  equals[condition] = apply<arith::ConstantOp>(b.getBoolAttr(true));
}

void Extents::requireEqual(Location loc, Value lhs, Value rhs) {
  require(loc, apply<arith::CmpIOp>(CmpIPredicate::eq, find(lhs), find(rhs)),
          "the extents of its operands disagree");
}

void Extents::hoist(cf::AssertOp assertion) {
  if (Value condition = find(assertion.getArg())) {
    require(assertion.getLoc(), condition, assertion.getMsg());
    assertion.erase();
  }
}

LogicalResult Extents::defineFunction(const Twine &name,
                                      ArrayRef<Value> sizes) {
  ImplicitLocOpBuilder outside(function.getLoc(), function);
  auto list = [&](size_t count) {
    return RankedTensorType::get(int64_t(count), b.getI64Type());
  };
  auto sizer = func::FuncOp::create(
      outside, name.str(),
      b.getFunctionType(list(given.size()), list(sizes.size())));
  outside.setInsertionPointToStart(sizer.addEntryBlock());
  IRMapping values;
  for (auto [position, extent] :
       llvm::enumerate(llvm::make_second_range(given))) {
    Value at = arith::ConstantIndexOp::create(outside, int64_t(position));
    Value number = tensor::ExtractOp::create(outside, sizer.getArgument(0), at);
    values.map(extent,
               arith::IndexCastOp::create(outside, b.getIndexType(), number));
  }
  for (Operation &op :
       llvm::make_range(function.front().begin(), b.getInsertionPoint()))
    if (llvm::all_of(op.getOperands(),
                     [&](Value operand) { return values.contains(operand); }))
      outside.clone(op, values);
  if (!llvm::all_of(sizes, [&](Value size) { return values.contains(size); })) {
    sizer.erase();
    return function.emitOpError(
        "has a result whose extents depend on a scalar argument");
  }
  auto numbers = llvm::map_to_vector(sizes, [&](Value size) -> Value {
    return arith::IndexCastOp::create(outside, b.getI64Type(),
                                      values.lookup(size));
  });
  func::ReturnOp::create(outside, tensor::FromElementsOp::create(
                                      outside, list(sizes.size()), numbers)
                                      .getResult());
  return success();
}
