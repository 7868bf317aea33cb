//===- Tiling.h - Tiles and blocks for a contraction ----------------------===//
//
// A contraction runs as
//
//   for each outer index, block of rows, block of columns, block of K:
//     copy the block of rows, widened, unless it can be read in place
//     for each strip of columns:
//       for each tile of rows: sum the block of K in registers
//       after the last block of K, run the epilogue on the strip
//
// Each output has one accumulator and takes K in ascending order, so no choice
// made here changes a result's bits.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_CPU_TILING_H
#define LOGOS_TARGET_CPU_TILING_H

#include "logos/Analysis/Plan.h"
#include "logos/Target/CPU/Tier.h"

namespace logos::cpu {

/// The tier that runs `plan`. Reports an error if it has no code generator.
const TierInfo *findTierFor(const Plan &plan, mlir::ModuleOp module);

/// Whether `plan` is a contraction that is worth packing and tiling. A product
/// with a vector uses each element of its matrix once, so it is not; but with a
/// stationary side, one row must be summed in the same order as many.
bool isTiled(const Plan &plan);

/// Bytes of data cache for one core.
struct Caches {
  int64_t l1 = int64_t(32) * 1024;
  int64_t l2 = int64_t(512) * 1024;

  static Caches ofHost();
};

/// A contraction as a batch of products of `rows` (M by K) with `columns`
/// (K by N), which are packed as `[outer][N / panel][K / group][panel][group]`
/// and padded with zeros. That layout never depends on M.
struct Tiling {
  Tiling(const Plan &plan, const TierInfo &tier, Caches caches);

  const TierInfo &tier;
  Dot dot;

  /// The input and the weights, or the reverse when only the input is
  /// stationary. Whole bytes of bits count as one element.
  Plan::Operand rows, columns;
  llvm::SmallVector<Dimension> outer;
  Dimension m, n;
  /// Slowest first.
  llvm::SmallVector<Dimension> kLoops;
  int64_t k = 1;

  /// The types of the instruction's operands, the packed columns and the sums.
  mlir::Type operandType, packedType, sumType;

  /// M is cut into tiles of `tileRows`, then some that are one row shorter.
  int64_t tileRows = 1, tallTiles = 1, tileCount = 1;
  /// Columns in a panel, and in a strip: few rows take several panels at once.
  int64_t panel = 1, strip = 1;
  /// Tiles, strips and elements of K in a block.
  int64_t blockTiles = 1, blockStrips = 1, blockK = 1;
  /// Elements between rows of the copied block, or 0 to read rows in place.
  int64_t rowPitch = 0;
  /// Whether a tile's sums go from registers straight to the result.
  bool storesDirectly = false;
  /// Whether each tile asks for its share of the next strip as it runs.
  bool prefetches = false;

  bool splitsK() const { return blockK < k; }
  int64_t blockRows() const { return blockTiles * tileRows; }
  /// Elements in a packed panel, and in the panels of one outer index.
  int64_t panelSize() const;
  int64_t matrixSize() const;
  /// The sizes of the three buffers, in elements.
  int64_t packedSize() const;
  int64_t rowCopySize() const { return blockRows() * rowPitch; }
  int64_t partialsSize() const;

  void print(llvm::raw_ostream &os) const;
};

} // namespace logos::cpu

#endif // LOGOS_TARGET_CPU_TILING_H
