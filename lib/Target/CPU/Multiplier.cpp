//===- Multiplier.cpp - The instruction for a pair of operands ------------===//

#include "logos/Target/CPU/Multiplier.h"

#include "llvm/Support/MathExtras.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

bool cpu::fitsSigned(const Plan::Operand &operand, unsigned bits) {
  auto [low, high] = operand.getRange();
  return llvm::isIntN(bits, low) && llvm::isIntN(bits, high);
}

bool cpu::areBfloats(const Plan::Operand &a, const Plan::Operand &b) {
  return a.storedType.isBF16() && b.storedType.isBF16();
}

/// Takes the tier's instruction on bytes, if there is one that is exact.
static bool tryBytes(Multiplier &x, const Plan::Operand &kept,
                     const Plan::Operand &shifted) {
  auto [keptLow, keptHigh] = kept.getRange();
  auto [low, high] = shifted.getRange();
  const Dot &dot = x.tier.int8;
  bool keptIsUnsigned = !fitsSigned(kept, 8);
  if (!dot || high - low > UINT8_MAX ||
      (keptIsUnsigned && (keptLow < 0 || keptHigh > UINT8_MAX)))
    return false;

  bool toUnsigned = keptIsUnsigned != dot.unsignedIntrinsic.empty();
  int64_t least = toUnsigned ? 0 : INT8_MIN, most = least + UINT8_MAX;
  int64_t shift = std::clamp<int64_t>(0, least - low, most - high);
  // A nibble comes out of its byte most cheaply as a number from 0 to 15.
  if (low == -8 && high == 7)
    shift = 8;

  if (dot.instruction == DotInstruction::NarrowPairs) {
    int64_t pair = 2 * std::max(-keptLow, keptHigh) *
                   std::max(-(low + shift), high + shift);
    if (pair > INT16_MAX)
      return false;
    x.burst = INT16_MAX / pair;
  }
  x.dot = dot;
  x.keptIsUnsigned = keptIsUnsigned;
  x.shift = shift;
  return true;
}

Multiplier::Multiplier(const TierInfo &tier, Product product,
                       const Plan::Operand &kept, const Plan::Operand &shifted,
                       bool widensBfloats)
    : tier(tier), sumType(getAccumulatorType(kept.getType())) {
  if (isa<FloatType>(sumType)) {
    bool native = tier.bfloats && !widensBfloats && areBfloats(kept, shifted);
    dot = native ? tier.bfloats : tier.floats;
    operandType = native ? kept.storedType : sumType;
    return;
  }
  if (product == Product::Xor) {
    dot = tier.hamming;
    if (dot.instruction == DotInstruction::XorCountBytes)
      burst = UINT8_MAX / 8;
  } else if (!tryBytes(*this, kept, shifted)) {
    bool fits = fitsSigned(kept, 16) && fitsSigned(shifted, 16);
    dot = fits && tier.int16 ? tier.int16 : tier.int32;
  }
  operandType = IntegerType::get(sumType.getContext(), dot.operandBits);
}

Multiplier::Multiplier(const TierInfo &tier, MLIRContext *context)
    : tier(tier), dot(tier.codes), operandType(IntegerType::get(context, 8)),
      sumType(IntegerType::get(context, 32)),
      keptIsUnsigned(tier.family == Family::X86) {}

/// A core is taken to start two multiplies in a cycle, and a little over three
/// vector instructions in all.
static constexpr double kMultiplyCycles = 0.5, kVectorOpCycles = 0.3;

double Multiplier::getCycles() const {
  switch (dot.instruction) {
  case DotInstruction::MulAdd:
  case DotInstruction::GroupSum:
  case DotInstruction::WideProducts:
    return 2 * kVectorOpCycles;
  case DotInstruction::NarrowPairs:
  case DotInstruction::XorCountWords:
    return 2 * kMultiplyCycles;
  case DotInstruction::XorCountBytes:
    return 10 * kVectorOpCycles;
  default:
    return kMultiplyCycles;
  }
}

double Multiplier::getWideningCycles(Type stored) const {
  unsigned bits = stored.getIntOrFloatBitWidth();
  if (bits == dot.operandBits)
    return 0;
  // An integer widens as it is loaded, for next to nothing.
  if (stored.isInteger())
    return (bits < 8 ? 3 : 0.25) * kVectorOpCycles;
  return (bits == 8 ? 6 : 2) * kVectorOpCycles;
}
