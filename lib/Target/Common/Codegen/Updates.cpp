//===- Updates.cpp - The arithmetic of plan.update ------------------------===//

#include "logos/Target/Common/Codegen/Updates.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace logos;

Value logos::emitUpdate(KernelBuilder &b, plan::UpdateOp op, Value old,
                        Value term) {
  Type type = getElementTypeOrSelf(term);
  if (!op.getLogarithmic())
    return arith::getReductionOp(toArithKind(*op.getKind(), type), b,
                                 b.getLoc(), old, term);
  Value high = arith::MaximumFOp::create(b, old, term);
  Value gap =
      arith::SubFOp::create(b, arith::MinimumFOp::create(b, old, term), high);
  Value sum =
      b.add(high, math::Log1pOp::create(b, math::ExpOp::create(b, gap)));
  Value isSettled =
      arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, gap, gap);
  return arith::SelectOp::create(b, isSettled, high, sum);
}

void logos::emitCumulate(KernelBuilder &b, plan::UpdateOp op,
                         const Lines &lines, const Point &start) {
  const Plan &plan = lines.plan;
  Type element = plan.input.storedType;
  Type wide = isa<FloatType>(element) ? b.getF64Type() : element;
  ReduceKind kind = op.getLogarithmic() ? ReduceKind::Max : *op.getKind();
  Value identity =
      b.splat(start.lanes, getIdentity(b, toArithKind(kind, wide), wide));
  b.fold(0, b.count(lines.along), {identity},
         [&](Offset index, const Values &before) {
           Point point = start.at(lines.along, index);
           Value total =
               emitUpdate(b, op, before[0], b.read(plan.input, point, wide));
           b.write(b.convert(total, wide, element), plan.result, point);
           return Values{total};
         });
}
