//===- Dot.cpp - A tier's instruction on vectors of operands --------------===//

#include "Dot.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

static Value callIntrinsic(KernelBuilder &b, Type type, StringRef name,
                           ValueRange operands) {
  return LLVM::CallIntrinsicOp::create(b, type, b.getStringAttr(name), operands)
      .getResult(0);
}

/// Calls the form of the instruction that suits the kept operand's sign.
static Value callDot(KernelBuilder &b, const Multiplier &x, Type type,
                     DotOperands pair, Value sum = {}) {
  bool mixesSigns = x.dot.unsignedIntrinsic.empty() && x.sumType.isInteger();
  // Where signs leave the order free, only the last operand can be a lane.
  Values operands{pair.shifted, pair.kept};
  if (mixesSigns ? x.keptIsUnsigned : x.dot.byLane)
    std::swap(operands[0], operands[1]);
  StringRef name = x.keptIsUnsigned && !mixesSigns ? x.dot.unsignedIntrinsic
                                                   : x.dot.intrinsic;
  if (sum)
    operands.insert(operands.begin(), sum);
  return callIntrinsic(b, type, name, operands);
}

/// Sums adjacent lanes of i8 or i16, in lanes twice as wide.
static Value sumPairs(KernelBuilder &b, const Multiplier &x, Value narrow,
                      bool isUnsigned) {
  auto type = cast<VectorType>(narrow.getType());
  int64_t lanes = type.getNumElements();
  unsigned bits = type.getElementTypeBitWidth();
  auto wide = VectorType::get(lanes / 2, b.getIntegerType(2 * bits));
  if (x.tier.family == Family::Arm)
    return callIntrinsic(b, wide,
                         isUnsigned ? "llvm.aarch64.neon.uaddlp"
                                    : "llvm.aarch64.neon.saddlp",
                         narrow);
  // x86 sums pairs only as it multiplies them.
  Value ones = b.splat(lanes, b.getOneAttr(type.getElementType()));
  return callIntrinsic(b, wide, bits == 8 ? x.dot.intrinsic : x.tier.pairSum,
                       {narrow, ones});
}

Value cpu::emitPairSum(KernelBuilder &b, const TierInfo &tier, Value lhs,
                       Value rhs) {
  return callIntrinsic(b, VectorType::get(tier.lanes, b.getI32Type()),
                       tier.pairSum, {lhs, rhs});
}

Value cpu::emitProducts(KernelBuilder &b, const Multiplier &x,
                        DotOperands pair) {
  auto halves = VectorType::get(2 * x.tier.lanes, b.getI16Type());
  auto differing = [&] {
    return arith::XOrIOp::create(b, pair.shifted, pair.kept);
  };
  switch (x.dot.instruction) {
  case DotInstruction::GroupSum:
    return callDot(b, x, VectorType::get(x.tier.lanes, x.sumType), pair);
  case DotInstruction::NarrowPairs:
  case DotInstruction::WideProducts:
    return callDot(b, x, halves, pair);
  case DotInstruction::XorCountWords:
    return math::CtPopOp::create(b, b.bitcast(differing(), x.sumType));
  case DotInstruction::XorCountBytes:
    return math::CtPopOp::create(b, differing());
  default:
    break;
  }
  Value lhs = b.convert(pair.shifted, x.operandType, x.sumType);
  Value rhs = b.convert(pair.kept, x.operandType, x.sumType);
  if (isa<FloatType>(x.sumType))
    return arith::MulFOp::create(b, lhs, rhs);
  return arith::MulIOp::create(b, lhs, rhs);
}

Value cpu::emitDot(KernelBuilder &b, const Multiplier &x, Value sum,
                   ArrayRef<DotOperands> pairs) {
  assert(int64_t(pairs.size()) <= x.burst && "the narrow sums could overflow");
  DotInstruction instruction = x.dot.instruction;
  if (instruction == DotInstruction::Fma)
    return vector::FMAOp::create(b, pairs[0].shifted, pairs[0].kept, sum);
  if (instruction == DotInstruction::Accumulate ||
      instruction == DotInstruction::Matrix)
    return callDot(b, x, sum.getType(), pairs[0], sum);

  Value products = emitProducts(b, x, pairs[0]);
  for (const DotOperands &pair : pairs.drop_front())
    products = b.add(products, emitProducts(b, x, pair));
  bool isUnsigned =
      instruction == DotInstruction::XorCountBytes ||
      (instruction == DotInstruction::WideProducts && x.keptIsUnsigned);
  while (products.getType() != sum.getType())
    products = sumPairs(b, x, products, isUnsigned);
  return b.add(sum, products);
}

Value cpu::emitFused(KernelBuilder &b, const TierInfo &tier, Value x, Value y,
                     Value z) {
  if (tier.floats.instruction == DotInstruction::Fma)
    return vector::FMAOp::create(b, x, y, z);
  // The product is exact in f64. If the sum is not, it is rounded to an odd
  // number, which no later rounding to f32 can take for a tie.
  Type narrow = b.getF32Type(), wide = b.getF64Type();
  auto less = [&](Value lhs, Value rhs) -> Value {
    return arith::SubFOp::create(b, lhs, rhs);
  };
  Value product = arith::MulFOp::create(b, b.convert(x, narrow, wide),
                                        b.convert(y, narrow, wide));
  Value addend = b.convert(z, narrow, wide), sum = b.add(product, addend),
        taken = less(sum, product);
  Value lost = b.add(less(product, less(sum, taken)), less(addend, taken));
  Value bits = b.bitcast(sum, b.getI64Type());
  Value inwards = arith::ShRSIOp::create(
      b, arith::XOrIOp::create(b, bits, b.bitcast(lost, b.getI64Type())),
      b.splatLike(bits, 63));
  Value odd =
      arith::OrIOp::create(b, b.add(bits, inwards), b.splatLike(bits, 1));
  Value isInexact = arith::CmpFOp::create(b, arith::CmpFPredicate::ONE, lost,
                                          b.zeros(countLanes(lost), wide));
  return b.convert(
      arith::SelectOp::create(b, isInexact, b.bitcast(odd, wide), sum), wide,
      narrow);
}

Value cpu::emitShift(KernelBuilder &b, const Multiplier &x, Value elements) {
  if (x.shift == 0)
    return elements;
  return b.add(elements, b.splatLike(elements, x.shift));
}

Value cpu::emitOnes(KernelBuilder &b, const Multiplier &x) {
  return b.splat(x.getWidth(), b.getOneAttr(x.operandType));
}

Value cpu::emitCorrection(KernelBuilder &b, const Multiplier &x, Value sums) {
  return arith::MulIOp::create(b, sums, b.splatLike(sums, -x.shift));
}

Value cpu::emitFence(KernelBuilder &b, Value sum) {
  // LLVM's fence takes only floats.
  Value floats = b.bitcast(sum, b.getF32Type());
  return b.bitcast(
      callIntrinsic(b, floats.getType(), "llvm.arithmetic.fence", floats),
      getElementTypeOrSelf(sum));
}
