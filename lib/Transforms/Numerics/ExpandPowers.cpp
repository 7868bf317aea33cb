//===- ExpandPowers.cpp - Constant powers as multiplications --------------===//

#include "logos/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

namespace logos {
#define GEN_PASS_DEF_EXPANDPOWERSPASS
#include "logos/Transforms/Passes.h.inc"
} // namespace logos

using namespace mlir;
using namespace logos;

/// The exponent, if it is a whole number that multiplications can stand for.
static std::optional<uint64_t> getExponent(Operation *op) {
  APInt whole;
  if (isa<math::FPowIOp>(op) &&
      matchPattern(op->getOperand(1), m_ConstantInt(&whole)) &&
      whole.isStrictlyPositive())
    return whole.tryZExtValue();
  // Only a square is rounded once, as libm's is.
  APFloat real(0.0);
  if (isa<math::PowFOp>(op) &&
      matchPattern(op->getOperand(1), m_ConstantFloat(&real)) &&
      real.isExactlyValue(2))
    return 2;
  return std::nullopt;
}

namespace {
struct ExpandPowers : logos::impl::ExpandPowersPassBase<ExpandPowers> {
  void runOnOperation() override {
    getOperation()->walk([](Operation *op) {
      std::optional<uint64_t> exponent = getExponent(op);
      if (!exponent)
        return;
      IRRewriter b(op);
      auto multiply = [&](Value lhs, Value rhs) -> Value {
        return lhs ? arith::MulFOp::create(b, op->getLoc(), lhs, rhs) : rhs;
      };
      // From the lowest bit up, as in upstream's loop for any exponent.
      Value power, square = op->getOperand(0);
      for (uint64_t bits = *exponent; bits != 0; bits /= 2) {
        if (bits % 2 != 0)
          power = multiply(power, square);
        if (bits > 1)
          square = multiply(square, square);
      }
      b.replaceOp(op, power);
    });
  }
};
} // namespace
