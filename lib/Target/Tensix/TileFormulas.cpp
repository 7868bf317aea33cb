//===- TileFormulas.cpp - Functions that take several SFPU steps ----------===//
//
// Each is made of steps whose bits the simulator knows. None keeps the sign of
// a zero, as the SFPU's products do not.
//
//===----------------------------------------------------------------------===//

#include "logos/Target/Tensix/TileProgram.h"

using namespace mlir;
using namespace logos;
using namespace logos::tensix;
using Node = TileGraph::Node;

const Node *TileGraph::isBelow(const Node *x, float size) {
  return apply(Sfpu::Lt, {apply(Sfpu::Abs, x), fill(size)});
}

/// By Horner's rule. The first coefficient is the highest, and the polynomial
/// has no constant term.
const Node *TileGraph::evaluate(ArrayRef<float> coefficients, const Node *x) {
  const Node *sum = apply(Sfpu::MulScalar, x, coefficients.front());
  for (float coefficient : coefficients.drop_front())
    sum = apply(Sfpu::Mul, {apply(Sfpu::AddScalar, sum, coefficient), x});
  return sum;
}

/// Veltkamp's split leaves 11 bits, with ties to even. Of a huge `x` it gives
/// NaN, which fails the comparison as a subnormal f16 does.
const Node *TileGraph::roundToF16(const Node *x) {
  if (!x || x->isF16 || dst == Format::BF16)
    return x;
  const Node *scaled = apply(Sfpu::MulScalar, x, kF16Splitter);
  const Node *split = apply(Sfpu::Sub, {scaled, apply(Sfpu::Sub, {scaled, x})});
  const Node *isNormal =
      apply(Sfpu::Le, {fill(0x1p-14F), apply(Sfpu::Abs, split)});
  // Near 0.75, the floats are as far apart as the subnormals of f16.
  const Node *subnormal =
      apply(Sfpu::AddScalar, apply(Sfpu::AddScalar, x, 0.75F), -0.75F);
  const Node *rounded = apply(Sfpu::Where, {isNormal, split, subnormal});
  // What is too large for f16 overflows on the way.
  apply(Sfpu::MulScalar, apply(Sfpu::MulScalar, rounded, 0x1p112F), 0x1p-112F);
  nodes.back().isF16 = true;
  return &nodes.back();
}

const Node *TileGraph::roundToWhole(const Node *x, llvm::RoundingMode mode) {
  using enum llvm::RoundingMode;
  auto negate = [&](const Node *y) { return apply(Sfpu::Neg, y); };
  auto signLikeX = [&](const Node *size) {
    return apply(Sfpu::Where,
                 {apply(Sfpu::Lt, {x, fill(0)}), negate(size), size});
  };
  if (mode == TowardPositive)
    return negate(roundToWhole(negate(x), TowardNegative));
  if (mode == TowardNegative) {
    const Node *nearest = roundToWhole(x, NearestTiesToEven);
    return apply(Sfpu::Sub, {nearest, apply(Sfpu::Lt, {x, nearest})});
  }

  // From here on every number is whole. AddScalar would cut to a bf16 Dst.
  float whole = dst == Format::BF16 ? 0x1p7F : 0x1p23F;
  const Node *size = apply(Sfpu::Abs, x);
  const Node *shifted = apply(Sfpu::Add, {size, fill(whole)});
  const Node *nearest = apply(Sfpu::AddScalar, shifted, -whole);
  nearest =
      apply(Sfpu::Where, {apply(Sfpu::Lt, {size, fill(whole)}), nearest, size});
  if (mode == TowardZero)
    nearest = apply(Sfpu::Sub, {nearest, apply(Sfpu::Lt, {size, nearest})});
  if (mode == NearestTiesToAway)
    nearest = apply(
        Sfpu::Add, {nearest, apply(Sfpu::Eq, {apply(Sfpu::Sub, {size, nearest}),
                                              fill(0.5F)})});
  return signLikeX(nearest);
}

/// Taylor's series, where subtracting 1 would cancel.
const Node *TileGraph::expm1(const Node *x) {
  const Node *series = evaluate({1.F / 40320, 1.F / 5040, 1.F / 720, 1.F / 120,
                                 1.F / 24, 1.F / 6, 1.F / 2, 1},
                                x);
  return apply(Sfpu::Where, {isBelow(x, 0.5F), series,
                             apply(Sfpu::AddScalar, apply(Sfpu::Exp, x), -1)});
}

/// The series of 2 atanh(x / (x + 2)), where adding 1 would lose bits.
const Node *TileGraph::log1p(const Node *x) {
  const Node *ratio = apply(Sfpu::Div, {x, apply(Sfpu::AddScalar, x, 2)});
  const Node *tail =
      evaluate({2.F / 13, 2.F / 11, 2.F / 9, 2.F / 7, 2.F / 5, 2.F / 3},
               apply(Sfpu::Mul, {ratio, ratio}));
  const Node *series =
      apply(Sfpu::Mul, {apply(Sfpu::AddScalar, tail, 2), ratio});
  return apply(Sfpu::Where, {isBelow(x, 0.5F), series,
                             apply(Sfpu::Log, apply(Sfpu::AddScalar, x, 1))});
}
