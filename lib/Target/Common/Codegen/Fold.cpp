//===- Fold.cpp - A Plan's work on either side of its fold ----------------===//

#include "logos/Target/Common/Codegen/Fold.h"

#include "logos/Transforms/Summation.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace logos;

Fold::Fold(KernelBuilder &b, const Plan &plan)
    : b(b), plan(plan), before(plan.stages) {
  if (const Plan::Stage *stage = plan.getReduce()) {
    combiner = std::get<Plan::Reduce>(*stage).combiner;
    identity = std::get<Plan::Reduce>(*stage).identity;
    after = ArrayRef(stage + 1, plan.stages.end());
    before = before.drop_back(after.size() + 1);
  } else if (plan.contraction) {
    Type type = getAccumulatorType(plan.input.getType());
    combiner = toArithKind(ReduceKind::Add, type);
    identity = b.getZeroAttr(type);
    std::swap(before, after);
  }
}

Value Fold::getTerms(const Point &point) {
  if (!plan.contraction)
    return emitStages(b, before,
                      b.read(plan.input, point, plan.input.getType()), point);
  Type type = identity.getType();
  Value input = b.read(plan.input, point, type);
  Value weights = b.read(plan.contraction->weights, point, type);
  if (plan.contraction->product == Product::Xor)
    return arith::XOrIOp::create(b, input, weights);
  return arith::getReductionOp(toArithKind(ReduceKind::Mul, type), b,
                               b.getLoc(), input, weights);
}

Value Fold::combine(Value lhs, Value rhs) {
  return arith::getReductionOp(combiner, b, b.getLoc(), lhs, rhs);
}

Value Fold::foldTerms(const Dimension &terms, Value start,
                      function_ref<Value(Offset, Value)> add) {
  return b.cascade(
      terms, 1, isFloatSum() ? kCascadeRadix : terms.extent, {start},
      [&](Offset index, int64_t, const Values &sum) -> Values {
        return {add(index, sum[0])};
      },
      [&](const Values &sum, const Values &part) -> Values {
        return {combine(sum[0], part[0])};
      })[0];
}

Value Fold::getResult(Value lanes, const Point &point) {
  return emitStages(b, after, lanes, point);
}

void Fold::finish(Value lanes, const Point &point) {
  b.write(getResult(lanes, point), plan.result, point);
}
