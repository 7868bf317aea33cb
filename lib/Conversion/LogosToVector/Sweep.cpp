//===- Sweep.cpp - Copies, maps, reductions and dots ----------------------===//

#include "Kernels.h"
#include "Reduction.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
class Sweep : Sweeping {
public:
  Sweep(KernelBuilder &b, const Plan &plan, const Sweeping &sweeping)
      : Sweeping(sweeping), b(b), plan(plan), before(plan.stages) {
    const Plan::Stage *reduce = plan.getReduce();
    if (!reduce && !plan.contraction)
      return;
    before =
        ArrayRef(plan.stages.begin(), reduce ? reduce : plan.stages.begin());
    after =
        ArrayRef(reduce ? reduce + 1 : plan.stages.begin(), plan.stages.end());
    Type type = getAccumulatorType(plan.input.getType());
    for (const Plan::Stage &stage : before)
      type = std::get<Plan::Map>(stage).body->back().getOperand(0).getType();
    kind = toArithKind(
        reduce ? std::get<Plan::Reduce>(*reduce).kind : ReduceKind::Add, type);
    identity = arith::getIdentityValueAttr(kind, type, b, b.getLoc());
  }

  void emit() {
    Offset begin = b.share.first * split.size,
           end = b.share.second * split.size;
    if (sharesLanes || kept.empty())
      return b.forNest(kept, Point(plan), [&](const Point &outer) {
        sharesLanes ? emitLanes(outer, begin, end, b.share.second)
                    : emitLine(outer);
      });
    b.forEach(begin, min(end, kept.front().extent), [&](Offset index) {
      b.forNest(ArrayRef(kept).drop_front(),
                Point(plan).at(kept.front(), index),
                [&](const Point &outer) { emitLine(outer); });
    });
  }

private:
  void emitLine(const Point &outer) {
    if (lanes.loop && plan.loops[*lanes.loop].folded)
      finish(reduceAcrossLanes(outer), outer);
    else
      emitLanes(outer, 0, lanes.extent / width, split.chunks);
  }

  /// Some whole vectors, and the tail if `endChunk` is the end of the work.
  void emitLanes(const Point &outer, const Offset &begin, const Offset &end,
                 const Offset &endChunk) {
    auto emitVector = [&](const Offset &first, int64_t count) {
      Point point = outer.along(lanes, first, count);
      finish(identity ? reduceInLanes(point) : compute(point), point);
      return Values();
    };
    b.forEach(begin, min(end, lanes.extent / width),
              [&](Offset index) { emitVector(index * width, width); });
    if (int64_t tail = lanes.extent % width)
      b.ifEqual(endChunk, split.chunks,
                [&] { return emitVector(lanes.extent - tail, tail); });
  }

  Value compute(const Point &point) {
    if (plan.contraction) {
      Type type = identity.getType();
      Value input = b.read(plan.input, point, type);
      return arith::getReductionOp(
          toArithKind(ReduceKind::Mul, type), b, b.getLoc(), input,
          b.read(plan.contraction->weights, point, type));
    }
    return emitStages(b, before,
                      b.read(plan.input, point, plan.input.getType()), point);
  }

  void finish(Value value, const Point &point) {
    b.write(emitStages(b, after, value, point), plan.result, point);
  }

  Value combine(Value lhs, Value rhs) {
    return arith::getReductionOp(kind, b, b.getLoc(), lhs, rhs);
  }

  /// Each lane is an output of its own.
  Value reduceInLanes(const Point &start) {
    return b.foldNest(folded, start, {b.splat(start.lanes, identity)},
                      [&](const Point &point, const Values &sum) -> Values {
                        return {combine(sum[0], compute(point))};
                      })[0];
  }

  /// The lanes are parts of one output, folded at the end in a fixed order.
  Value reduceAcrossLanes(const Point &start) {
    Reduction reduction(b, kind, identity.getType(), width);
    auto addRow = [&](const Point &row, const Values &initial) {
      return b.foldChunks(
          lanes.extent, width, initial,
          [&](Offset first, int64_t count, const Values &sum) -> Values {
            return {
                reduction.add(sum[0], compute(row.along(lanes, first, count)))};
          });
    };
    return reduction.finish(
        b.foldNest(folded, start, {reduction.start()}, addRow)[0]);
  }

  KernelBuilder &b;
  const Plan &plan;
  /// The stages on either side of the reduction; all are before, without one.
  ArrayRef<Plan::Stage> before, after;
  arith::AtomicRMWKind kind{};
  TypedAttr identity;
};
} // namespace

void cpu::emitSweep(KernelBuilder &b, const Plan &plan,
                    const Sweeping &sweeping) {
  Sweep(b, plan, sweeping).emit();
}

void cpu::emitClear(KernelBuilder &b, Value buffer, const TierInfo &tier) {
  auto type = cast<MemRefType>(buffer.getType());
  b.forChunks(type.getNumElements(), tier.lanes, [&](Offset at, int64_t count) {
    b.store(b.zeros(count, type.getElementType()), buffer, at);
  });
}
