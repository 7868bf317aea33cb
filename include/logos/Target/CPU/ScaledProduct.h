//===- ScaledProduct.h - Blocks of integers, each with its scales ---------===//
//
// `logos-quantize` writes a product of quantised rows and weights as a kernel
// of two contractions. For each block of 32 along K they do
//
//   term = float(sum of values * codes) * weight scale     (+ total * offset)
//   sum  = fma(term, row scale, sum)
//
// The integer sum is exact, so a tier may take it in any order. One tile runs
// both, and the terms are never stored.
//
// The weights are packed in *runs* of up to eight blocks that share a scale. A
// run of a panel is its columns' scales, their offsets if any, and then the
// codes as `[step][panel][group]`. Nibbles share a byte with the next step's.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_CPU_SCALEDPRODUCT_H
#define LOGOS_TARGET_CPU_SCALEDPRODUCT_H

#include "logos/Target/CPU/Multiplier.h"

namespace logos::cpu {

struct ScaledProduct {
  static constexpr int64_t kBlock = plan::QuantizeOp::kBlock;

  static std::optional<ScaledProduct> match(plan::KernelOp kernel);

  /// Elements of K in a packed run.
  int64_t getRun() const;
  /// What precedes the codes in a run of one column.
  int64_t getSideBytes() const;
  /// The most rows in a tile.
  int64_t getTileRows(const Dot &dot) const;

  /// As if it contracted the values with the codes along one loop, and ran the
  /// second nest's epilogue on that.
  Plan plan;
  plan::QuantizeOp rows;
  /// The scales, and the offsets if any. In their strides K counts groups.
  llvm::SmallVector<Plan::Operand, 2> sides;
  int64_t group = kBlock;
  /// Whether the sum of a run of 16 codes fits i16.
  bool hasShortSums = false;
};

/// How a tier wants a block of a row: its 32 codes, and then words of 4 bytes.
///
/// An instruction that takes unsigned weights gets them with `bias` added. Each
/// sum then starts at `-bias` times that of the row's codes.
struct RecordFormat {
  RecordFormat() = default;
  RecordFormat(const ScaledProduct &product, const Multiplier &multiplier);
  auto operator<=>(const RecordFormat &) const = default;

  /// The element of a block that comes at `place` among its codes.
  int64_t findElement(int64_t place) const {
    return pairsRuns ? place / 4 + place % 4 * 8 : place;
  }

  /// The bytes at which the words are. Each sum has a start and a multiplier.
  static int64_t locateStart() { return ScaledProduct::kBlock; }
  int64_t locateMultiplier() const { return locateStart() + 4 * countSums(); }
  int64_t locateScale() const { return locateMultiplier() + 4 * countSums(); }
  int64_t locateTotal() const { return locateScale() + 4; }
  int64_t getSize() const { return locateTotal() + 4; }
  int64_t countSums() const { return pairsRuns ? 1 : 2; }

  /// Whether each i32 lane sums the first run in its low half and the second in
  /// its high. One word then holds both multipliers, and both starts if sums
  /// are short.
  bool pairsRuns = false;
  bool hasShortSums = false;
  int64_t bias = 0;
};

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_SCALEDPRODUCT_H
