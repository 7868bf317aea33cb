//===- Tolerance.cpp - The error that each knob allows --------------------===//
//
// docs/tensix-numerics.md lists the terms.
//
//===----------------------------------------------------------------------===//

#include "logos/Target/Tensix/Workload.h"
#include "logos/Transforms/Summation.h"

#include <cmath>

using llvm::ArrayRef;
using namespace logos;
using namespace logos::tensix;

constexpr double kBf16Rounding = 0x1p-8, kTf32Cut = 0x1p-10;
/// Each product is rounded to 11 bits of its group's largest, in every phase.
constexpr double kGroupRounding = 0x1p-9;
/// Several standard deviations of an error that is spread over its range.
constexpr double kSpread = 2.5;

/// The most that is lost when only `kept` significant bits are multiplied.
static double getCut(Format format, int kept) {
  int held = format == Format::F32     ? 24
             : format == Format::BF16  ? 8
             : format == Format::Bfp8B ? 7
                                       : 3;
  return held > kept ? std::exp2(1 - kept) : 0;
}

/// What cutting the two operands loses. Every product shrinks by some of it.
static double getCutError(const Workload &workload) {
  Fidelity fidelity = *workload.knobs.fidelity;
  int srcBits = workload.dst == Format::BF16 ? 8 : 11;
  return getCut(workload.inputs[0].type.getFormat(),
                fidelity >= Fidelity::HiFi3 ? srcBits : 7) +
         getCut(workload.inputs[1].type.getFormat(),
                fidelity >= Fidelity::HiFi2 ? std::min(srcBits, 10) : 5);
}

/// What giving a side a format loses, as a share of each element.
static double getFormatError(Format format, const Plan::Operand &side) {
  if (isBlockFloat(format))
    return format == Format::Bfp8B ? 0x1p-7 : 0x1p-3;
  return format == Format::BF16 && !side.storedType.isBF16() ? kBf16Rounding
                                                             : 0;
}

/// The other errors of a product, which have either sign.
static double getRoundingError(const Workload &workload) {
  const Plan &plan = *workload.plan;
  // HiFi3 leaves out the product of the two low parts.
  return kGroupRounding +
         (workload.knobs.fidelity == Fidelity::HiFi3 ? kTf32Cut : 0) +
         getFormatError(workload.inputs[0].type.getFormat(), plan.input) +
         getFormatError(workload.inputs[1].type.getFormat(),
                        plan.contraction->weights);
}

/// The error of `count` roundings of a running total to bf16. Only `leaning` of
/// them add enough to err the same way each time.
static double compound(double count, double leaning) {
  return std::min(count, 2 * std::sqrt(count) + leaning / 3) * kBf16Rounding;
}

static double getCarryError(const Workload &workload) {
  const TiledProduct &product = workload.product;
  const Knobs &knobs = workload.knobs;
  bool spills = knobs.packer == Packer::No;
  double blocks = product.countKBlocks(), error = 0;
  if (workload.dst == Format::BF16) {
    int64_t tiles = spills ? product.k : product.kBlock;
    error += compound(2 * product.phases * tiles, 2 * tiles);
  }
  if (blocks == 1 && !workload.hasSecondPass)
    return error;
  double reloads = spills ? blocks : knobs.packer == Packer::InLocalMemory;
  if (workload.partial == Format::BF16)
    return error + compound(blocks + 2, blocks + 2);
  if (workload.dst == Format::BF16)
    return error + reloads * 2 * kBf16Rounding;
  return knobs.reload == Reload::Tf32 ? error + reloads * kTf32Cut : error;
}

Tolerance Workload::getTolerance() const {
  if (kind == Kind::Move || converts || dst == Format::I32)
    return {};
  // The SFPU has no fused multiply-add to offer a map, and no subnormals.
  Tolerance tolerance{.floor = 0x1p-21, .dropsSubnormals = true};
  if (kind == Kind::Matmul) {
    double cut = getCutError(*this), rounding = getRoundingError(*this);
    tolerance.drift = cut + rounding + getCarryError(*this);
    tolerance.noise = kSpread * (cut / 2 + rounding);
    // A block float errs by a step of the largest among its 16.
    for (const TiledTensor &side : ArrayRef(inputs).take_front(2))
      if (Format format = side.type.getFormat(); isBlockFloat(format))
        tolerance.floor += format == Format::Bfp8B ? 0x1p-6 : 0x1p-3;
    if (dst == Format::BF16)
      tolerance.floor += epilogue.steps.size() * 2 * kBf16Rounding;
  }
  // One accumulator takes a term from each tile of a row.
  if (kind == Kind::Reduce && pool == Pool::Sum && foldedTiles > kCascadeRadix)
    tolerance.drift = double(foldedTiles) * 0x1p-25;
  // A map rounds on the SFPU, unless it is a lone cast. The packer's ties go
  // away from zero.
  if (result.type.getFormat() == Format::BF16 &&
      (kind != Kind::Map || prologue.steps.size() == 1))
    tolerance.freesTies = true;
  return tolerance;
}
