//===- NoiseBuilder.cpp - Builds the noise of one op ----------------------===//

#include "NoiseBuilder.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <cmath>

using namespace mlir;
using namespace logos;

/// 2^64 over the golden ratio, whose multiples lie far apart.
constexpr uint64_t kGoldenStep = 0x9E3779B97F4A7C15;

static const llvm::fltSemantics &getSemanticsOf(Value real) {
  return cast<FloatType>(getElementTypeOrSelf(real)).getFloatSemantics();
}

double logos::getUnitRoundoff(Value real) {
  return std::ldexp(1.0,
                    -int(APFloat::semanticsPrecision(getSemanticsOf(real))));
}

double logos::getLeastPositive(Value real) {
  return APFloat::getSmallest(getSemanticsOf(real)).convertToDouble();
}

NoiseBuilder::NoiseBuilder(Operation *op, uint64_t site) : LaneBuilder(op) {
  auto function = op->getParentOfType<func::FuncOp>();
  auto controls = function.getArguments().take_back(4);
  seed = controls[0];
  gain = controls[1];
  dropsSubnormals = controls[2];
  turns = controls[3];
  // Outside the op, so that ops which are alike still share their code.
  setInsertionPointToStart(&function.front());
  siteSeed = apply<arith::AddIOp>(seed, (site + 1) * kGoldenStep);
  setInsertionPointAfter(op);
}

static Value broadcastLike(LaneBuilder &b, Value scalar, Value like) {
  if (!isa<VectorType>(like.getType()))
    return scalar;
  return vector::BroadcastOp::create(
      b, withElement(like.getType(), scalar.getType()), scalar);
}

Value NoiseBuilder::hash(Value bits) {
  for (int round = 0; round < 3; ++round)
    bits = apply<arith::MulIOp>(
        apply<arith::XOrIOp>(bits, apply<arith::ShRUIOp>(bits, 31)),
        kGoldenStep);
  Value fraction = apply<arith::MulFOp>(
      convert<arith::SIToFPOp>(bits, getF64Type()), 0x1p-64);
  Value half = apply<math::CopySignOp>(splat(fraction, 0.5), fraction);
  return apply<arith::MulFOp>(apply<arith::AddFOp>(fraction, half),
                              broadcastLike(*this, gain, bits));
}

Value NoiseBuilder::draw(Value key) {
  Value bits = convert<arith::BitcastOp>(widen(key), getI64Type());
  return hash(apply<arith::XOrIOp>(bits, broadcastLike(*this, siteSeed, bits)));
}

Value NoiseBuilder::drawLean() { return hash(seed); }

Value NoiseBuilder::absolute(Value real) {
  return math::AbsFOp::create(*this, real);
}

Value NoiseBuilder::isFinite(Value real) {
  return compare(arith::CmpFPredicate::OLT, absolute(widen(real)),
                 double(INFINITY));
}

Value NoiseBuilder::isWhole(Value real) {
  return compare(arith::CmpFPredicate::OEQ, real,
                 math::FloorOp::create(*this, real).getResult());
}

Value NoiseBuilder::resize(Value real, Type element) {
  return getElementTypeOrSelf(real).getIntOrFloatBitWidth() <
                 element.getIntOrFloatBitWidth()
             ? convert<arith::ExtFOp>(real, element)
             : convert<arith::TruncFOp>(real, element);
}
