//===- Lines.cpp - Sorts, running folds and scatters ----------------------===//

#include "Kernels.h"

#include "logos/Target/Common/Codegen/Updates.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cuda;

Grid cuda::emitUpdateKernel(ThreadBuilder &b, plan::UpdateOp op,
                            const Lines &lines) {
  const Plan &plan = lines.plan;
  Type element = plan.input.storedType;
  Offset room = op.getType().getDimSize(op.getDimension());
  if (op.getRoom())
    room = min(max(Offset(b, b.buffers.at(op.getRoom())), 0), room);
  return b.spread(
      b.count(lines.others), countPoints(lines.others), [&](Offset line) {
        Point start = b.locate(Point(plan), lines.others, line);
        if (!op.getDestination())
          return emitCumulate(b, op, lines, start);
        b.forEach(0, b.count(lines.along), [&](Offset index) {
          Point from = start.at(lines.along, index);
          Value given =
              b.read(lines.positions, from, lines.positions.storedType);
          Offset position(b,
                          arith::IndexCastOp::create(
                              b, b.getIndexType(),
                              vector::ExtractOp::create(b, given, int64_t(0))));
          Value isInside = b.isBelow(position, room);
          b.require(b.getLoc(), b.toLane(isInside), "out-of-bounds access");
          b.when(isInside, [&] {
            Point to = start.at(lines.along, position);
            Value lanes = b.read(plan.input, from, element);
            if (op.getKind())
              lanes =
                  emitUpdate(b, op, b.read(plan.result, to, element), lanes);
            b.write(lanes, plan.result, to);
          });
        });
      });
}

/// Whether `low` comes before `high` in ascending order, where a NaN is last.
static Value isLess(ThreadBuilder &b, Value low, Value high) {
  Value less;
  if (getElementTypeOrSelf(low).isInteger())
    less = arith::CmpIOp::create(b, arith::CmpIPredicate::slt, low, high);
  else
    less =
        b.both(arith::CmpFOp::create(b, arith::CmpFPredicate::ORD, low, low),
               arith::CmpFOp::create(b, arith::CmpFPredicate::ULT, low, high));
  return vector::ExtractOp::create(b, less, int64_t(0));
}

/// Each element counts those that come before it, until it is sure not to be
/// kept. That suits an argmax or a top-k, and is quadratic for a whole sort.
Grid cuda::emitSortKernel(ThreadBuilder &b, plan::SortOp op,
                          const Lines &lines) {
  const Plan &plan = lines.plan;
  Type element = plan.input.storedType;
  int64_t kept = plan.resultType.getDimSize(op.getDimension());
  Offset length = b.count(lines.along);
  auto place = [&](const Point &start, const Offset &own) {
    Value value = b.read(plan.input, start.at(lines.along, own), element);
    Value zero = Offset(0).materialize(b);
    Values counted = b.repeat(
        {zero, zero},
        [&](const Values &now) {
          Value isKept = b.isBelow({b, now[1]}, kept);
          return b.both(isKept, b.isBelow({b, now[0]}, length));
        },
        [&](const Values &now) -> Values {
          Offset index(b, now[0]);
          Value low = b.read(plan.input, start.at(lines.along, index), element),
                high = value;
          if (op.getDescending())
            std::swap(low, high);
          Value tieGoesFirst = arith::XOrIOp::create(
              b, isLess(b, high, low), arith::ConstantIntOp::create(b, 1, 1));
          Value isEarlier = b.isBelow(index, own);
          Value precedes = arith::SelectOp::create(b, isEarlier, tieGoesFirst,
                                                   isLess(b, low, high));
          Offset step(
              b, arith::IndexCastUIOp::create(b, b.getIndexType(), precedes));
          return {(index + 1).materialize(b),
                  (Offset(b, now[1]) + step).materialize(b)};
        });
    Offset rank(b, counted[1]);
    b.when(b.isBelow(rank, kept), [&] {
      if (auto real = dyn_cast<FloatType>(element)) {
        Value nan = b.splat(
            1,
            b.getFloatAttr(real, APFloat::getQNaN(real.getFloatSemantics())));
        value = arith::SelectOp::create(
            b,
            arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, value, value),
            nan, value);
      }
      Point to = start.at(lines.along, rank);
      b.write(value, plan.result, to);
      b.write(b.toLane(arith::IndexCastOp::create(b, b.getI64Type(),
                                                  own.materialize(b))),
              lines.positions, to);
    });
  };
  return b.spread(b.count(lines.others) * length,
                  countPoints(lines.others) * lines.along.extent,
                  [&](Offset index) {
                    place(b.locate(Point(plan), lines.others, index / length),
                          index % length);
                  });
}
