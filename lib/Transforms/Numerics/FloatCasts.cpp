//===- FloatCasts.cpp - Casts of small floats as integer code -------------===//

#include "FloatCasts.h"

#include <cmath>

using namespace mlir;
using namespace mlir::arith;
using namespace logos;

namespace {
/// The encoding of a binary float type.
struct Format {
  explicit Format(FloatType type)
      : semantics(type.getFloatSemantics()), width(type.getWidth()),
        fraction(APFloat::semanticsPrecision(semantics) - 1),
        minExponent(APFloat::semanticsMinExponent(semantics)),
        magnitudeMask(llvm::maxIntN(width)),
        pastLargest(bitsOf(APFloat::getLargest(semantics)) + 1),
        nan(bitsOf(APFloat::getQNaN(semantics))) {}

  static int64_t bitsOf(const APFloat &value) {
    return value.bitcastToAPInt().getSExtValue();
  }

  const llvm::fltSemantics &semantics;
  int64_t width;
  /// The number of stored fraction bits.
  int64_t fraction;
  int64_t minExponent;
  int64_t magnitudeMask;
  /// The code after the largest number: infinity, or NaN if there is none.
  int64_t pastLargest;
  int64_t nan;
};
} // namespace

bool logos::isSmallFloat(Type type) {
  return isa<Float16Type, BFloat16Type, Float8E4M3FNType, Float8E5M2Type>(type);
}

/// Returns what turns `narrow`'s exponent field, in `wide`'s place, into
/// `wide`'s.
static int64_t getRebias(const Format &wide, const Format &narrow) {
  return (narrow.minExponent - wide.minExponent) << wide.fraction;
}

Value logos::buildExtendToF32(LaneBuilder &b, Value value) {
  Format wide(b.getF32Type());
  Format narrow(cast<FloatType>(getElementTypeOrSelf(value)));
  Value bits = b.convert<ExtUIOp>(
      b.convert<BitcastOp>(value, b.getIntegerType(narrow.width)),
      b.getI32Type());
  Value aligned = b.apply<ShLIOp>(bits, wide.width - narrow.width);
  if (narrow.minExponent == wide.minExponent)
    return b.convert<BitcastOp>(aligned, b.getF32Type());

  Value magnitude = b.apply<AndIOp>(bits, narrow.magnitudeMask);
  Value result = b.apply<AddIOp>(
      b.apply<ShLIOp>(magnitude, wide.fraction - narrow.fraction),
      getRebias(wide, narrow));

  Value special = b.compare(CmpIPredicate::sge, magnitude, narrow.pastLargest);
  result = b.select(special, b.apply<OrIOp>(result, wide.pastLargest), result);

  // A subnormal counts units of the smallest one, and is a normal f32.
  Value scaled =
      b.apply<MulFOp>(b.convert<SIToFPOp>(magnitude, b.getF32Type()),
                      std::exp2(narrow.minExponent - narrow.fraction));
  Value subnormal =
      b.compare(CmpIPredicate::slt, magnitude, 1 << narrow.fraction);
  result =
      b.select(subnormal, b.convert<BitcastOp>(scaled, b.getI32Type()), result);

  Value sign = b.apply<AndIOp>(aligned, ~wide.magnitudeMask);
  return b.convert<BitcastOp>(b.apply<OrIOp>(result, sign), b.getF32Type());
}

Value logos::buildExtendThroughF16(LaneBuilder &b, Value value,
                                   function_ref<Value(Value)> extendHalf) {
  Format half(b.getF16Type());
  Format narrow(cast<FloatType>(getElementTypeOrSelf(value)));
  int64_t shift = half.fraction - narrow.fraction;
  Value bits = b.apply<ShLIOp>(
      b.convert<ExtSIOp>(b.convert<BitcastOp>(value, b.getI8Type()),
                         b.getI16Type()),
      shift);
  if (narrow.minExponent == half.minExponent)
    return extendHalf(b.convert<BitcastOp>(bits, b.getF16Type()));

  // The exponent is a bit short, so a copy of the sign stands above it. That
  // bit is to be set for NaN alone: the one code from which a step carries.
  int64_t spare = (narrow.magnitudeMask + 1) << shift;
  bits = b.apply<AndIOp>(bits, ~spare);
  Value carry =
      b.apply<AndIOp>(b.apply<AddIOp>(bits, int64_t(1) << shift), spare);
  Value scaled = extendHalf(
      b.convert<BitcastOp>(b.apply<OrIOp>(bits, carry), b.getF16Type()));
  return b.apply<MulFOp>(scaled,
                         std::exp2(narrow.minExponent - half.minExponent));
}

Value logos::buildRoundToSmall(LaneBuilder &b, Value value, FloatType target) {
  auto source = cast<FloatType>(getElementTypeOrSelf(value));
  Format wide(source);
  Format narrow(target);
  Type integer = b.getIntegerType(wide.width);
  Value bits = b.convert<BitcastOp>(value, integer);
  Value magnitude = b.apply<AndIOp>(bits, wide.magnitudeMask);

  // Adding just under a half, plus the lowest kept bit, rounds ties to even.
  // A carry out of the fraction raises the exponent, as it should.
  int64_t dropped = wide.fraction - narrow.fraction;
  int64_t rebias = getRebias(wide, narrow);
  Value odd = b.apply<AndIOp>(b.apply<ShRUIOp>(magnitude, dropped), 1);
  Value biased = b.apply<AddIOp>(magnitude, llvm::maxIntN(dropped) - rebias);
  Value result = b.apply<ShRUIOp>(b.apply<AddIOp>(biased, odd), dropped);

  if (rebias != 0) {
    result = b.apply<MinUIOp>(result, narrow.pastLargest);
    // The last place of `anchor` is the smallest subnormal, so the addition
    // does the rounding and leaves the code in the low bits.
    Value anchor = b.splat(value, std::exp2(narrow.minExponent + dropped));
    Value sum =
        b.apply<AddFOp>(b.convert<BitcastOp>(magnitude, source), anchor);
    Value code = b.apply<SubIOp>(b.convert<BitcastOp>(sum, integer),
                                 b.convert<BitcastOp>(anchor, integer));
    int64_t smallestNormal = rebias + (int64_t(1) << wide.fraction);
    result = b.select(b.compare(CmpIPredicate::slt, magnitude, smallestNormal),
                      code, result);
  }
  result = b.select(b.compare(CmpIPredicate::sgt, magnitude, wide.pastLargest),
                    narrow.nan, result);

  Value sign =
      b.apply<AndIOp>(b.apply<ShRUIOp>(bits, wide.width - narrow.width),
                      narrow.magnitudeMask + 1);
  Value code = b.convert<TruncIOp>(b.apply<OrIOp>(result, sign),
                                   b.getIntegerType(narrow.width));
  return b.convert<BitcastOp>(code, target);
}
