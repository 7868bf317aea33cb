//===- Stages.cpp - Maps and casts on vectors -----------------------------===//

#include "logos/Target/Common/Codegen/KernelBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace logos;

using Reader = function_ref<Value(const Plan::Operand &)>;

/// An arith or math op works on vectors as it does on scalars.
static Value emitMap(KernelBuilder &b, const Plan::Map &map, Value lanes,
                     Reader read) {
  int64_t count = countLanes(lanes);
  IRMapping vectors;
  vectors.map(map.body->getArgument(0), lanes);
  for (auto [argument, operand] :
       llvm::zip_equal(map.body->getArguments().drop_front(), map.operands))
    vectors.map(argument, operand.isTable ? operand.value : read(operand));

  for (Operation &op : map.body->without_terminator()) {
    Values inputs = llvm::map_to_vector(
        op.getOperands(), [&](Value input) { return vectors.lookup(input); });
    if (auto constant = dyn_cast<arith::ConstantOp>(op))
      vectors.map(constant.getResult(), b.splat(count, constant.getValue()));
    else if (auto assertion = dyn_cast<cf::AssertOp>(op))
      b.require(op.getLoc(), inputs.front(), assertion.getMsg());
    else if (isa<tensor::ExtractOp>(op))
      vectors.map(
          op.getResult(0),
          b.lookUp(op.getLoc(), inputs.front(), ArrayRef(inputs).drop_front(),
                   SmallVector<KernelBuilder::Step>(inputs.size() - 1), count));
    else
      for (Value result : b.clone(op, vectors)->getResults())
        result.setType(VectorType::get(count, result.getType()));
  }
  return vectors.lookup(map.body->getTerminator()->getOperand(0));
}

Value logos::emitCast(KernelBuilder &b, const Plan::Cast &cast, Value lanes) {
  Type type = cast.type;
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
      lanes = emitCast(b, std::get<Plan::Cast>(stage), lanes);
  }
  return lanes;
}
