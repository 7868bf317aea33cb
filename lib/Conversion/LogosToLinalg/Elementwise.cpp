//===- Elementwise.cpp - Ops that compute each element alone --------------===//

#include "Lowering.h"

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

/// `arith.truncf` alone turns what is too large into a NaN of either sign.
static Value saturateToE4M3(ImplicitLocOpBuilder &builder, Value element,
                            FloatType to) {
  auto constant = [&](TypedAttr value) {
    return arith::ConstantOp::create(builder, value);
  };
  float largest = APFloat::getLargest(to.getFloatSemantics()).convertToFloat();
  Value clamped = arith::MinimumFOp::create(
      builder, element, constant(builder.getF32FloatAttr(largest)));
  clamped = arith::MaximumFOp::create(
      builder, clamped, constant(builder.getF32FloatAttr(-largest)));
  Value bits =
      arith::BitcastOp::create(builder, builder.getI8Type(),
                               arith::TruncFOp::create(builder, to, clamped));
  Value isNan = arith::CmpFOp::create(builder, arith::CmpFPredicate::UNO,
                                      element, element);
  bits = arith::SelectOp::create(
      builder, isNan, constant(builder.getI8IntegerAttr(0x7f)), bits);
  return arith::BitcastOp::create(builder, to, bits);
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
    if (auto e4m3 = dyn_cast<Float8E4M3FNType>(to))
      return saturateToE4M3(builder, element, e4m3);
    if (isa<FloatType>(to))
      return arith::TruncFOp::create(builder, to, element);
    return arith::TruncIOp::create(builder, to, element);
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
