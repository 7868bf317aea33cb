//===- Elementwise.cpp - Ops that compute each element alone --------------===//

#include "Lowering.h"

#include "logos/Transforms/Utils.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace logos;
using namespace logos::meaning;

Value meaning::widen(ImplicitLocOpBuilder &builder, Value element, Type from,
                     Type to) {
  return convertScalarToDtype(builder, builder.getLoc(), element,
                              toSignless(to), isUnsigned(from));
}

Value Lowering::mapElements(const DigitTensor &source, Type type,
                            function_ref<Value(Value)> body) {
  if (getElementTypeOrSelf(source.tensor) == type)
    return source.tensor;
  Nest nest(builder, source.digits, source);
  return nest.emit(nest.getOperands(), builder.getZeroAttr(type),
                   [&](ValueRange elements) { return body(elements[0]); });
}

Value Lowering::lowerFetch(FetchOp op) {
  Type from = op.getInput().getType().getElementType();
  Type to = toSignless(op.getType().getElementType());
  return mapElements(lookup(op.getInput()), to, [&](Value element) -> Value {
    Value wide = widen(builder, element, from, to);
    IntegerAttr zeroPoint = op.getZeroPointAttr();
    if (!zeroPoint)
      return wide;
    return arith::SubIOp::create(
        builder, wide,
        arith::ConstantIntOp::create(builder, to, zeroPoint.getInt()));
  });
}

Value Lowering::lowerCast(CastOp op) {
  Type to = toSignless(op.getType().getElementType());
  return mapElements(lookup(op.getInput()), to, [&](Value element) -> Value {
    return buildCast(builder, element, to);
  });
}

Value Lowering::lowerMap(VectorMapOp op) {
  SmallVector<DigitTensor> operands = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return lookup(operand); });
  Nest nest(builder, dependences.of(op), operands);
  Block &body = op.getRegion().front();
  return nest.emit(nest.getOperands(),
                   builder.getZeroAttr(op.getType().getElementType()),
                   [&](ValueRange elements) {
                     IRMapping mapping;
                     mapping.map(body.getArguments(), elements.drop_back());
                     for (Operation &scalar : body.without_terminator())
                       builder.clone(scalar, mapping);
                     return mapping.lookup(body.getTerminator()->getOperand(0));
                   });
}
