//===- Stages.cpp - Maps and casts on vectors -----------------------------===//

#include "logos/Conversion/Common/KernelBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace logos;

using Reader = function_ref<Value(const Plan::Operand &)>;

/// Every op that a region may hold works on vectors as it does on scalars.
static Value emitMap(KernelBuilder &b, const Plan::Map &map, Value lanes,
                     Reader read) {
  IRMapping vectors;
  vectors.map(map.body->getArgument(0), lanes);
  for (auto [argument, operand] :
       llvm::zip_equal(map.body->getArguments().drop_front(), map.operands))
    vectors.map(argument, read(operand));

  for (Operation &op : map.body->without_terminator()) {
    if (auto constant = dyn_cast<arith::ConstantOp>(op)) {
      vectors.map(constant.getResult(),
                  b.splat(countLanes(lanes), constant.getValue()));
      continue;
    }
    for (Value result : b.clone(op, vectors)->getResults())
      result.setType(VectorType::get(countLanes(lanes), result.getType()));
  }
  return vectors.lookup(map.body->getTerminator()->getOperand(0));
}

static Value emitCast(KernelBuilder &b, Type type, Value lanes) {
  if (isa<Float8E4M3FNType>(type)) {
    // The type has no infinity: clamp, and give every NaN one sign.
    auto constant = [&](float value) {
      return b.splat(countLanes(lanes), b.getF32FloatAttr(value));
    };
    Value isNan =
        arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, lanes, lanes);
    lanes = arith::MinNumFOp::create(b, lanes, constant(448));
    lanes = arith::MaxNumFOp::create(b, lanes, constant(-448));
    lanes = arith::SelectOp::create(
        b, isNan, constant(std::numeric_limits<float>::quiet_NaN()), lanes);
  }
  return b.convert(lanes, getAccumulatorType(type), type);
}

Value logos::emitStages(KernelBuilder &b, ArrayRef<Plan::Stage> stages,
                        Value lanes, const Point &point) {
  return emitStages(b, stages, lanes, [&](const Plan::Operand &operand) {
    return b.read(operand, point, operand.getType());
  });
}

Value logos::emitStages(KernelBuilder &b, ArrayRef<Plan::Stage> stages,
                        Value lanes, Reader read) {
  for (const Plan::Stage &stage : stages) {
    if (const auto *map = std::get_if<Plan::Map>(&stage))
      lanes = emitMap(b, *map, lanes, read);
    else
      lanes = emitCast(b, std::get<Plan::Cast>(stage).type, lanes);
  }
  return lanes;
}
