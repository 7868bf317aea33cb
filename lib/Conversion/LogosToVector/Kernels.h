//===- Kernels.h - The bodies of the generated functions ------------------===//

#ifndef LOGOS_LIB_CONVERSION_LOGOSTOVECTOR_KERNELS_H
#define LOGOS_LIB_CONVERSION_LOGOSTOVECTOR_KERNELS_H

#include "logos/Conversion/Common/KernelBuilder.h"
#include "logos/Target/CPU/Tiling.h"

namespace logos::cpu {

/// Runs a Plan that is not tiled, in one pass over its operands.
void emitSweep(KernelBuilder &b, const Plan &plan, const TierInfo &tier);

/// Writes zero to all of `buffer`.
void emitClear(KernelBuilder &b, mlir::Value buffer, const TierInfo &tier);

/// Where the panels of one outer index start in the packed columns.
Offset getPackedOffset(const Tiling &tiling, const Point &outer);

/// Writes the tiling's columns to `packed`.
void emitPackColumns(KernelBuilder &b, const Plan &plan, const Tiling &tiling,
                     mlir::Value packed);

/// Copies block `kBlock` of the row at `point` to `copy`, as operands of the
/// dot instruction.
void emitCopyRow(KernelBuilder &b, const Tiling &tiling, const Point &point,
                 const Offset &kBlock, mlir::Value copy, const Offset &to);

/// The buffers of a contraction, beside the Plan's own. One that the tiling
/// does not need is null.
struct Workspace {
  mlir::Value packed, rowCopy, partials;
};

/// Runs a tiled Plan, whose columns have been packed.
void emitContraction(KernelBuilder &b, const Plan &plan, const Tiling &tiling,
                     const Workspace &workspace);

/// The operands of one register tile.
struct Tile {
  int64_t height = 1, width = 1;
  /// The buffer of rows, the first row's place in it, and their distance.
  mlir::Value rows;
  Offset rowsAt;
  int64_t rowStride = 0;
  /// The packed columns, and the place of the first.
  mlir::Value packed;
  Offset packedAt;
  /// How many groups of K to sum.
  Offset groups;
  /// Where this tile's share of the next strip starts in `packed`, and how many
  /// elements of it to ask for with each group. None if that is 0.
  Offset prefetchAt;
  int64_t prefetchStep = 0;
};

/// Adds the tile's products to `sums`: its vectors, row by row.
Values emitTile(KernelBuilder &b, const Tiling &tiling, const Tile &tile,
                const Values &sums);

} // namespace logos::cpu

#endif // LOGOS_LIB_CONVERSION_LOGOSTOVECTOR_KERNELS_H
