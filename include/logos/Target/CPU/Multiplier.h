//===- Multiplier.h - The instruction for a pair of operands --------------===//
//
// An instruction on bytes is particular about signs. One operand is *kept*: it
// is copied ahead, so its sum is cheap, and its sign picks the instruction. The
// other is *shifted* into the range that is left for it, and each sum starts at
//
//   -shift * (the sum of the kept elements)
//
// All of this wraps in i32, so the result is exact.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_CPU_MULTIPLIER_H
#define LOGOS_TARGET_CPU_MULTIPLIER_H

#include "logos/Analysis/Plan.h"
#include "logos/Target/CPU/Tier.h"

namespace logos::cpu {

/// Whether every value of an integer operand fits in so many signed bits.
bool fitsSigned(const Plan::Operand &operand, unsigned bits);
/// Whether the pair suits a tier's instruction on bf16.
bool areBfloats(const Plan::Operand &a, const Plan::Operand &b);

struct Multiplier {
  /// Picks the narrowest instruction of `tier` that is exact.
  Multiplier(const TierInfo &tier, Product product, const Plan::Operand &kept,
             const Plan::Operand &shifted, bool widensBfloats = false);
  /// The tier's instruction on codes. The weights are kept, as unsigned bytes
  /// where it mixes signs, and nothing is shifted.
  Multiplier(const TierInfo &tier, mlir::MLIRContext *context);

  /// Elements of K in a vector of operands that is all of one row or column.
  int64_t getWidth() const { return tier.lanes * dot.group / dot.height(); }
  /// The modelled cycles of one instruction sequence, and of widening a vector
  /// of `stored` for it.
  double getCycles() const;
  double getWideningCycles(mlir::Type stored) const;

  const TierInfo &tier;
  Dot dot;
  /// The types of the instruction's operands, and of the sums.
  mlir::Type operandType, sumType;
  bool keptIsUnsigned = false;
  int64_t shift = 0;
  /// How many of the instruction's results can be added in their own narrow
  /// type before they join the sums.
  int64_t burst = 1;
};

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_MULTIPLIER_H
