//===- Reduction.cpp - Folds a row that runs along the lanes --------------===//

#include "Reduction.h"

#include "logos/Transforms/Summation.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;
using arith::AtomicRMWKind;

Reduction::Reduction(KernelBuilder &b, AtomicRMWKind kind, TypedAttr identity,
                     int64_t width)
    : b(b), kind(kind), identity(identity), width(width) {
  // x86 takes some ten dependent cycles for an IEEE maximum, and one for that
  // of integers in the same order.
  bool isMax = kind == AtomicRMWKind::maximumf;
  if (identity.getType().isF32() &&
      (isMax || kind == AtomicRMWKind::minimumf)) {
    ordered = identity.getType();
    this->kind = isMax ? AtomicRMWKind::maxs : AtomicRMWKind::mins;
    this->identity = getIdentity(b, this->kind, b.getI32Type());
  }
}

Value Reduction::start() { return b.splat(width, identity); }

Value Reduction::combine(Value lhs, Value rhs) {
  return arith::getReductionOp(kind, b, b.getLoc(), lhs, rhs);
}

Value Reduction::add(Value sum, Value chunk, const Offset &first) {
  // A NaN always wins, and that integer turns back into a NaN.
  if (ordered)
    chunk = buildOrderedKey(
        b, chunk, kind == AtomicRMWKind::maxs ? INT32_MAX : INT32_MIN);
  int64_t lanes = countLanes(chunk);
  if (!first.isMultipleOf(width)) {
    Value lane = arith::IndexCastOp::create(b, b.getI32Type(),
                                            (first % width).materialize(b));
    Value numbers =
        arith::ConstantOp::create(b, b.getI32VectorAttr(llvm::to_vector(
                                         llvm::seq<int32_t>(int32_t(width)))));
    Value isOwn = arith::CmpIOp::create(
        b, arith::CmpIPredicate::eq, numbers,
        vector::BroadcastOp::create(b, numbers.getType(), lane));
    Value everywhere = vector::BroadcastOp::create(b, sum.getType(), chunk);
    return combine(sum, arith::SelectOp::create(b, isOwn, everywhere, start()));
  }
  for (int64_t at = 0; at < lanes; at += width)
    sum = combine(sum, b.pad(b.slice(chunk, at, std::min(width, lanes - at)),
                             width, identity));
  return sum;
}

Values
Reduction::foldRow(KernelBuilder &b, MutableArrayRef<Reduction> reductions,
                   const Dimension &row, int64_t chunk,
                   function_ref<Values(Offset, int64_t, const Values &)> add) {
  Values start;
  int64_t leaf = row.extent;
  for (Reduction &reduction : reductions) {
    start.push_back(reduction.start());
    if (reduction.kind == AtomicRMWKind::addf)
      leaf = kCascadeRadix * reduction.width;
  }
  return b.cascade(row, chunk, leaf, start, add,
                   [&](Values sums, const Values &parts) {
                     for (auto [sum, part, reduction] :
                          llvm::zip_equal(sums, parts, reductions))
                       sum = reduction.combine(sum, part);
                     return sums;
                   });
}

Value Reduction::finish(Value sum) {
  for (int64_t half = width / 2; half > 0; half /= 2) {
    Value lower = b.slice(sum, 0, half);
    sum = combine(lower, b.slice(sum, half, half));
  }
  return getLanes(sum);
}

Value Reduction::getLanes(Value sum) {
  return ordered ? b.bitcast(flipNegatives(b, sum), ordered) : sum;
}
