//===- Symbols.cpp - Extents and indices in terms of the `?` --------------===//

#include "Symbols.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace logos::shapes;

using Predicate = arith::CmpIPredicate;
using Form = Symbolic::Kind;

//===----------------------------------------------------------------------===//
// Radix
//===----------------------------------------------------------------------===//

Radix::Radix(Monomial extent) {
  for (SymbolSet rest = extent.symbols; rest; rest &= rest - 1)
    append(~int64_t(llvm::countr_zero(rest)));
  append(extent.factor);
}

void Radix::append(int64_t digit) {
  if (digit >= 0 && !digits.empty() && digits.back() >= 0)
    digits.back() = llvm::checkedMul(digits.back(), digit).value_or(INT64_MAX);
  else if (digit != 1)
    digits.push_back(digit);
}

void Radix::append(const Radix &minor) {
  for (int64_t digit : minor.digits)
    append(digit);
}

Monomial Radix::getExtent() const {
  Monomial extent;
  for (int64_t digit : digits) {
    if (digit < 0)
      extent.symbols |= SymbolSet(1) << ~digit;
    else
      extent.factor =
          llvm::checkedMul(extent.factor, digit).value_or(INT64_MAX);
  }
  return extent;
}

std::optional<Radix> Radix::takeFront(Monomial extent) {
  Radix front;
  while (extent != Monomial()) {
    if (digits.empty() || digits.front() == 0 || extent.factor <= 0)
      return std::nullopt;
    int64_t digit = digits.front();
    if (digit < 0) {
      SymbolSet symbol = SymbolSet(1) << ~digit;
      if (!(extent.symbols & symbol))
        return std::nullopt;
      extent.symbols &= ~symbol;
    } else if (extent.factor % digit == 0) {
      extent.factor /= digit;
    } else if (!extent.symbols && digit % extent.factor == 0) {
      digits.front() /= extent.factor;
      front.append(extent.factor);
      break;
    } else {
      return std::nullopt;
    }
    front.append(digit);
    digits.erase(digits.begin());
  }
  return front;
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

static Symbolic giveUp(ArrayRef<Symbolic> operands) {
  SymbolSet symbols = 0;
  for (const Symbolic &operand : operands)
    symbols |= operand.getSymbols();
  return Symbolic::getOther(symbols);
}

static bool areSizes(const Symbolic &x, const Symbolic &y) {
  return x.kind == Form::Size && y.kind == Form::Size;
}

static Symbolic makeSize(std::optional<int64_t> factor, SymbolSet symbols) {
  if (!factor || (symbols && *factor < 0))
    return Symbolic::getOther(symbols);
  return Symbolic::get(Monomial{*factor, *factor ? symbols : 0});
}

static Symbolic addSizes(const Symbolic &x, const Symbolic &y) {
  if (x.is(0) || y.is(0))
    return x.is(0) ? y : x;
  if (!areSizes(x, y) || x.getSymbols() != y.getSymbols())
    return giveUp({x, y});
  return makeSize(llvm::checkedAdd(x.size.factor, y.size.factor),
                  x.getSymbols());
}

static Symbolic subtractSizes(const Symbolic &x, const Symbolic &y) {
  if (y.is(0))
    return x;
  if (!areSizes(x, y) || x.getSymbols() != y.getSymbols())
    return giveUp({x, y});
  return makeSize(llvm::checkedSub(x.size.factor, y.size.factor),
                  x.getSymbols());
}

static Symbolic multiplySizes(const Symbolic &x, const Symbolic &y) {
  if (x.is(1) || y.is(1))
    return x.is(1) ? y : x;
  if (!areSizes(x, y) || (x.getSymbols() & y.getSymbols()))
    return giveUp({x, y});
  return makeSize(llvm::checkedMul(x.size.factor, y.size.factor),
                  x.getSymbols() | y.getSymbols());
}

static bool dividesSize(const Symbolic &x, const Symbolic &y) {
  return areSizes(x, y) && x.size.factor >= 0 && y.size.factor > 0 &&
         x.size.factor % y.size.factor == 0 &&
         !(y.getSymbols() & ~x.getSymbols());
}

/// Only exactly, where every kind of division agrees.
static Symbolic divideSizes(const Symbolic &x, const Symbolic &y) {
  if (!dividesSize(x, y))
    return y.is(1) ? x : giveUp({x, y});
  return makeSize(x.size.factor / y.size.factor,
                  x.getSymbols() & ~y.getSymbols());
}

static Symbolic findRemainder(const Symbolic &x, const Symbolic &y) {
  return dividesSize(x, y) ? makeSize(0, 0) : giveUp({x, y});
}

/// The least and the most that a size or a position can be.
static std::optional<std::pair<int64_t, int64_t>> getBounds(const Symbolic &x) {
  constexpr int64_t kLargestExtent = logos::kMaxAddressable;
  if (x.kind == Form::Position)
    return {{0, kLargestExtent}};
  if (x.kind != Form::Size)
    return std::nullopt;
  return {{x.size.factor, x.getSymbols() ? kLargestExtent : x.size.factor}};
}

/// Whether x < y, if that is the same for all extents.
static std::optional<bool> isLess(const Symbolic &x, const Symbolic &y) {
  if (areSizes(x, y) && x.getSymbols() == y.getSymbols())
    return x.size.factor < y.size.factor;
  if (x.size == y.size && x.kind == Form::Position && y.kind == Form::Size)
    return true;
  auto left = getBounds(x), right = getBounds(y);
  if (left && right && left->second < right->first)
    return true;
  if (left && right && left->first >= right->second)
    return false;
  return std::nullopt;
}

static bool mayBeNegative(const Symbolic &x) {
  return x.kind == Form::Size && x.size.factor < 0;
}

static Symbolic compareSizes(Predicate predicate, const Symbolic &x,
                             const Symbolic &y, Equate equate) {
  auto answer = [&](std::optional<bool> known, bool expected) {
    // As an i1, true is -1.
    return known ? makeSize(*known == expected ? -1 : 0, 0) : giveUp({x, y});
  };
  if (predicate >= Predicate::ult && (mayBeNegative(x) || mayBeNegative(y)))
    return giveUp({x, y});
  switch (predicate) {
  case Predicate::slt:
  case Predicate::ult:
    return answer(isLess(x, y), true);
  case Predicate::sge:
  case Predicate::uge:
    return answer(isLess(x, y), false);
  case Predicate::sgt:
  case Predicate::ugt:
    return answer(isLess(y, x), true);
  case Predicate::sle:
  case Predicate::ule:
    return answer(isLess(y, x), false);
  case Predicate::eq:
  case Predicate::ne:
    break;
  }
  bool wantsEqual = predicate == Predicate::eq;
  if (areSizes(x, y) && x == y)
    return answer(true, wantsEqual);
  if (isLess(x, y) == true || isLess(y, x) == true)
    return answer(false, wantsEqual);
  if (!areSizes(x, y))
    return giveUp({x, y});
  if (wantsEqual && (x.is(1) || y.is(1)))
    return {Form::IsOne, x.is(1) ? y.size : x.size};
  equate(x.size, y.size);
  return giveUp({x, y});
}

static Symbolic pickExtreme(bool least, const Symbolic &x, const Symbolic &y,
                            Equate equate) {
  if (isLess(y, x) == false || isLess(x, y) == true)
    return least ? x : y;
  if (isLess(x, y) == false || isLess(y, x) == true)
    return least ? y : x;
  // The greater of two extents is that of their broadcast.
  if (!least && areSizes(x, y))
    equate(x.size, y.size);
  return giveUp({x, y});
}

static Symbolic pickByCondition(const Symbolic &condition, const Symbolic &x,
                                const Symbolic &y, Equate equate) {
  if (condition.isConstant())
    return condition.is(0) ? y : x;
  if (condition.kind != Form::IsOne)
    return giveUp({condition, x, y});
  // Where the extent is 1, its only position is 0.
  bool isIndex = x.is(0) && y.kind == Form::Position;
  if ((isIndex || (x.is(1) && y.kind == Form::Size)) &&
      y.size == condition.size)
    return y;
  if (areSizes(x, y) && x == y)
    return y;
  if (isIndex || areSizes(x, y))
    equate(isIndex ? condition.size : x.size, y.size);
  return giveUp({condition, x, y});
}

static Symbolic evaluateAffine(AffineExpr expr, ArrayRef<Symbolic> operands,
                               unsigned dims) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return makeSize(constant.getValue(), 0);
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return operands[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return operands[dims + symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expr);
  auto *apply = expr.getKind() == AffineExprKind::Add   ? addSizes
                : expr.getKind() == AffineExprKind::Mul ? multiplySizes
                : expr.getKind() == AffineExprKind::Mod ? findRemainder
                                                        : divideSizes;
  return apply(evaluateAffine(binary.getLHS(), operands, dims),
               evaluateAffine(binary.getRHS(), operands, dims));
}

static Symbolic foldConstants(Operation *op, ArrayRef<Symbolic> operands) {
  SmallVector<Attribute> constants;
  for (auto [operand, type] : llvm::zip_equal(operands, op->getOperandTypes()))
    constants.push_back(IntegerAttr::get(type, operand.size.factor));
  SmallVector<OpFoldResult> results;
  if (failed(op->fold(constants, results)) || results.size() != 1)
    return {};
  if (auto value = dyn_cast<Value>(results[0])) {
    auto same = llvm::find(op->getOperands(), value);
    return same == op->operand_end() ? Symbolic()
                                     : operands[same - op->operand_begin()];
  }
  auto number = dyn_cast<IntegerAttr>(cast<Attribute>(results[0]));
  return number ? makeSize(number.getValue().trySExtValue(), 0) : Symbolic();
}

Symbolic logos::shapes::evaluate(Operation *op, ArrayRef<Symbolic> operands,
                                 Equate equate) {
  if (op->getNumResults() != 1 ||
      !op->getResultTypes()[0].isSignlessIntOrIndex())
    return giveUp(operands);
  if (llvm::all_of(operands, std::mem_fn(&Symbolic::isConstant)))
    return foldConstants(op, operands);
  // A narrow integer would wrap at extents that do occur.
  Type type = op->getResultTypes()[0];
  if (!type.isIndex() && type.getIntOrFloatBitWidth() < 32 &&
      !isa<arith::CmpIOp, arith::SelectOp>(op))
    return giveUp(operands);

  const Symbolic &x = operands.front(), &y = operands.back();
  return TypeSwitch<Operation *, Symbolic>(op)
      .Case<arith::IndexCastOp, arith::IndexCastUIOp, arith::ExtSIOp,
            arith::TruncIOp>(
          [&](auto) { return x.kind == Form::IsOne ? giveUp(x) : x; })
      .Case([&](arith::AddIOp) { return addSizes(x, y); })
      .Case([&](arith::SubIOp) { return subtractSizes(x, y); })
      .Case([&](arith::MulIOp) { return multiplySizes(x, y); })
      .Case<arith::DivSIOp, arith::DivUIOp, arith::FloorDivSIOp,
            arith::CeilDivSIOp, arith::CeilDivUIOp>(
          [&](auto) { return divideSizes(x, y); })
      .Case<arith::RemSIOp, arith::RemUIOp>(
          [&](auto) { return findRemainder(x, y); })
      .Case<arith::MinSIOp, arith::MaxSIOp>([&](auto) {
        return pickExtreme(isa<arith::MinSIOp>(op), x, y, equate);
      })
      .Case<arith::MinUIOp, arith::MaxUIOp>([&](auto) {
        return mayBeNegative(x) || mayBeNegative(y)
                   ? giveUp(operands)
                   : pickExtreme(isa<arith::MinUIOp>(op), x, y, equate);
      })
      .Case([&](arith::CmpIOp compare) {
        return compareSizes(compare.getPredicate(), x, y, equate);
      })
      .Case([&](arith::SelectOp) {
        return pickByCondition(x, operands[1], y, equate);
      })
      .Case([&](affine::AffineApplyOp apply) {
        return evaluateAffine(apply.getMap().getResult(0), operands,
                              apply.getMap().getNumDims());
      })
      .Default([&](Operation *) { return giveUp(operands); });
}
