//===- Sweep.cpp - Copies, maps, reductions and dots ----------------------===//

#include "Kernels.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

/// The loop along which the fewest loads and stores move the most elements.
static Dimension chooseLanes(const Plan &plan, int64_t lanes) {
  SmallVector<const Plan::Operand *> operands = plan.getOperands();
  if (!plan.getReduce() && !plan.contraction)
    operands.push_back(&plan.result);
  Dimension best;
  double leastCost = std::numeric_limits<double>::infinity();
  for (auto [index, loop] : llvm::enumerate(plan.loops)) {
    int64_t width = std::min(loop.extent, lanes), accesses = 0;
    for (const Plan::Operand *operand : operands)
      accesses += operand->strides[index] <= 1 ? 1 : width;
    if (double cost = double(accesses) / double(width); cost <= leastCost) {
      leastCost = cost;
      best = {index, loop.extent};
    }
  }
  return best;
}

namespace {
class Sweep {
public:
  Sweep(KernelBuilder &b, const Plan &plan, const TierInfo &tier)
      : b(b), plan(plan), before(plan.stages), width(tier.lanes),
        lanes(chooseLanes(plan, tier.lanes)) {
    for (auto [index, loop] : llvm::enumerate(plan.loops))
      if (index != lanes.loop)
        (loop.folded ? folded : kept).push_back({index, loop.extent});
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
    // Two registers of sums hide half of each step's latency.
    width *= 2;
  }

  void emit() {
    bool foldsLanes = lanes.loop && plan.loops[*lanes.loop].folded;
    b.forNest(kept, Point(plan), [&](const Point &outer) {
      if (foldsLanes)
        return finish(reduceAcrossLanes(outer), outer);
      b.forChunks(lanes.extent, width, [&](Offset first, int64_t count) {
        Point point = outer.along(lanes, first, count);
        finish(identity ? reduceInLanes(point) : compute(point), point);
      });
    });
  }

private:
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
    auto addRow = [&](const Point &row, const Values &initial) {
      auto add = [&](const Values &sum, Offset first, int64_t count) -> Values {
        Value chunk = compute(row.along(lanes, first, count));
        return {combine(sum[0], b.pad(chunk, width, identity))};
      };
      Values sum = b.fold(0, lanes.extent / width, initial,
                          [&](Offset chunk, const Values &carried) {
                            return add(carried, chunk * width, width);
                          });
      int64_t tail = lanes.extent % width;
      return tail == 0 ? sum : add(sum, lanes.extent - tail, tail);
    };
    Value sum =
        b.foldNest(folded, start, {b.splat(width, identity)}, addRow)[0];
    for (int64_t half = width / 2; half > 0; half /= 2) {
      Value lower = b.slice(sum, 0, half);
      sum = combine(lower, b.slice(sum, half, half));
    }
    return sum;
  }

  KernelBuilder &b;
  const Plan &plan;
  /// The stages on either side of the reduction; all are before, without one.
  ArrayRef<Plan::Stage> before, after;
  int64_t width;
  Dimension lanes;
  SmallVector<Dimension> kept, folded;
  arith::AtomicRMWKind kind{};
  TypedAttr identity;
};
} // namespace

void cpu::emitSweep(KernelBuilder &b, const Plan &plan, const TierInfo &tier) {
  Sweep(b, plan, tier).emit();
}

void cpu::emitClear(KernelBuilder &b, Value buffer, const TierInfo &tier) {
  auto type = cast<MemRefType>(buffer.getType());
  b.forChunks(type.getNumElements(), tier.lanes, [&](Offset at, int64_t count) {
    b.store(b.zeros(count, type.getElementType()), buffer, at);
  });
}
