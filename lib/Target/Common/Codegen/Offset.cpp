//===- Offset.cpp - Indices, and places in a Plan's loops -----------------===//

#include "logos/Target/Common/Codegen/KernelBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

#include <numeric>

using namespace mlir;

namespace logos {

Value Offset::materialize(KernelBuilder &b) const {
  if (value && constant == 0)
    return value;
  Value number = arith::ConstantIndexOp::create(b, constant);
  return value ? arith::AddIOp::create(b, value, number) : number;
}

template <typename Op>
Offset Offset::apply(const Offset &operand) const {
  KernelBuilder &b = *(value ? builder : operand.builder);
  Value lhs = materialize(b);
  return {b, Op::create(b, lhs, operand.materialize(b))};
}

Offset Offset::opaque() const {
  if (!value)
    return *this;
  KernelBuilder &b = *builder;
  Value frozen = LLVM::FreezeOp::create(
      b, arith::IndexCastOp::create(b, b.getI64Type(), value));
  Offset hidden = *this;
  hidden.value = arith::IndexCastOp::create(b, b.getIndexType(), frozen);
  return hidden;
}

Offset operator+(const Offset &a, const Offset &b) {
  Offset sum = a.value ? a : b;
  if (a.value && b.value) {
    sum.value = arith::AddIOp::create(*a.builder, a.value, b.value);
    sum.factor = std::gcd(a.factor, b.factor);
  }
  sum.constant = a.constant + b.constant;
  return sum;
}

Offset operator*(const Offset &a, int64_t factor) {
  if (!a.value || factor == 0)
    return a.constant * factor;
  if (factor == 1)
    return a;
  Offset product = Offset(*a.builder, a.value).apply<arith::MulIOp>(factor);
  product.factor = a.factor * factor;
  product.constant = a.constant * factor;
  return product;
}

Offset operator/(const Offset &a, int64_t divisor) {
  if (divisor == 1)
    return a;
  if (!a.value)
    return a.constant / divisor;
  // Where it is exact, the constant can stay apart.
  if (llvm::isPowerOf2_64(divisor) && a.isMultipleOf(divisor))
    return Offset(*a.builder, a.value)
               .apply<arith::ShRSIOp>(llvm::Log2_64(divisor)) +
           a.constant / divisor;
  return a.apply<arith::DivUIOp>(divisor);
}

Offset operator%(const Offset &a, int64_t divisor) {
  if (a.isMultipleOf(divisor))
    return 0;
  return a.value ? a.apply<arith::RemUIOp>(divisor) : a.constant % divisor;
}

Offset min(const Offset &a, int64_t b) {
  return a.value ? a.apply<arith::MinSIOp>(b) : std::min(a.constant, b);
}

Offset max(const Offset &a, int64_t b) {
  return a.value ? a.apply<arith::MaxSIOp>(b) : std::max(a.constant, b);
}

Offset operator*(const Offset &a, const Offset &b) {
  return !b.value   ? a * b.constant
         : !a.value ? b * a.constant
                    : a.apply<arith::MulIOp>(b);
}

Offset operator/(const Offset &a, const Offset &b) {
  if (!b.value)
    return a / std::max<int64_t>(b.constant, 1);
  // A division of arith would get a guard, and make its kernel one that can
  // fail.
  KernelBuilder &builder = *b.builder;
  auto toInteger = [&](const Offset &x) -> Value {
    return arith::IndexCastOp::create(builder, builder.getI64Type(),
                                      x.materialize(builder));
  };
  Value dividend = toInteger(a);
  Value quotient =
      LLVM::UDivOp::create(builder, dividend, toInteger(max(b, 1)));
  return {builder, arith::IndexCastOp::create(builder, builder.getIndexType(),
                                              quotient)};
}

Offset operator%(const Offset &a, const Offset &b) {
  return b.value ? a - a / b * b : a % std::max<int64_t>(b.constant, 1);
}

Offset min(const Offset &a, const Offset &b) {
  return b.value ? a.apply<arith::MinSIOp>(b) : min(a, b.constant);
}

Offset max(const Offset &a, const Offset &b) {
  return b.value ? a.apply<arith::MaxSIOp>(b) : max(a, b.constant);
}

Point Point::at(const Dimension &dimension, const Offset &index) const {
  Point moved = *this;
  if (dimension.loop)
    moved.indices[*dimension.loop] = index;
  return moved;
}

Point Point::at(ArrayRef<Dimension> dimensions, Offset index) const {
  Point moved = *this;
  for (; dimensions.size() > 1; dimensions = dimensions.drop_back()) {
    moved = moved.at(dimensions.back(), index % dimensions.back().extent);
    index = index / dimensions.back().extent;
  }
  return dimensions.empty() ? moved : moved.at(dimensions.front(), index);
}

Point Point::along(const Dimension &dimension, const Offset &index,
                   int64_t width) const {
  Point moved = at(dimension, index);
  moved.laneDimension = dimension;
  moved.lanes = width;
  return moved;
}

Offset Point::offsetIn(const Plan::Operand &operand) const {
  Offset offset = operand.offset;
  for (auto [index, stride] : llvm::zip_equal(indices, operand.strides))
    offset = offset + index * stride;
  return offset;
}

} // namespace logos
