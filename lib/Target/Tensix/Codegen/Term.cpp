//===- Term.cpp - Index arithmetic in a kernel ----------------------------===//

#include "Term.h"

#include "logos/Dialect/Tensix/IR/TensixOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace logos::tensix;

/// Each constant is made once, at the top of its kernel.
Value Term::materialize(ImplicitLocOpBuilder &builder) const {
  if (value)
    return value;
  Block *top = builder.getBlock();
  while (!isa<KernelOp>(top->getParentOp()))
    top = top->getParentOp()->getBlock();
  auto place = top->begin();
  for (; place != top->end(); ++place) {
    auto constant = dyn_cast<arith::ConstantIndexOp>(*place);
    if (!constant || constant.value() > number)
      break;
    if (constant.value() == number)
      return constant;
  }
  OpBuilder atTop(top, place);
  return arith::ConstantIndexOp::create(atTop, builder.getLoc(), number);
}

template <typename Op>
Term Term::emit(Term x, Term y) {
  ImplicitLocOpBuilder &b = *(x.b ? x.b : y.b);
  return {b, Op::create(b, x.materialize(b), y.materialize(b))};
}

namespace logos::tensix {
Term operator+(Term x, Term y) {
  if (x.isNumber() && y.isNumber())
    return x.number + y.number;
  return x.is(0) ? y : y.is(0) ? x : Term::emit<arith::AddIOp>(x, y);
}

Term operator*(Term x, Term y) {
  if ((x.isNumber() && y.isNumber()) || x.is(0) || y.is(0))
    return x.number * y.number;
  return x.is(1) ? y : y.is(1) ? x : Term::emit<arith::MulIOp>(x, y);
}

Term operator/(Term x, Term y) {
  if (x.isNumber() && y.isNumber())
    return x.number / y.number;
  return y.is(1) ? x : Term::emit<arith::DivUIOp>(x, y);
}

Term operator%(Term x, Term y) {
  if (x.isNumber() && y.isNumber())
    return x.number % y.number;
  return y.is(1) ? 0 : Term::emit<arith::RemUIOp>(x, y);
}

Term minimum(Term x, Term y) {
  if (x.isNumber() && y.isNumber())
    return std::min(x.number, y.number);
  return y.is(0) ? y : Term::emit<arith::MinUIOp>(x, y);
}
} // namespace logos::tensix
