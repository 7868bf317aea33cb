//===- Tile.h - The innermost loop of a contraction -----------------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_TILE_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_TILE_H

#include "logos/Target/CPU/Tiling.h"
#include "logos/Target/Common/Codegen/KernelBuilder.h"

namespace logos::cpu {

/// Panels of columns in a buffer, packed or as the program laid them out.
struct Panels {
  /// Packed as `tiling` says, `depth` elements of K to a panel.
  static Panels packed(const Tiling &tiling, mlir::Value buffer, Offset at,
                       int64_t depth) {
    return {buffer,
            tiling.packedType,
            at + tiling.headerSize(),
            tiling.stepSize(),
            tiling.panelSize(depth),
            tiling.packsNibbles};
  }

  /// These panels, from a later one and a later group on.
  Panels from(const Offset &panel, const Offset &group) const {
    Panels later = *this;
    later.at = at + panel / streams * panelStride + group * groupStride;
    if (streams != 1)
      later.at = later.at + panel % streams * streamStride;
    return later;
  }
  /// The same, for a panel of the strip that these begin.
  Panels beside(const Offset &panel, const Offset &group) const {
    Panels later = *this;
    later.at = at + panel * (streams == 1 ? panelStride : streamStride) +
               group * groupStride;
    return later;
  }

  mlir::Value buffer;
  mlir::Type type;
  /// The first group of the first panel.
  Offset at;
  int64_t groupStride = 0, panelStride = 0;
  bool holdsNibbles = false;
  /// Panels take turns among the streams. `from` cannot count those that came
  /// before, so it is for the first of a matrix, or within one turn.
  int64_t streams = 1, streamStride = 0;
};

/// One operand of the instruction, from column `n` on of the group at the start
/// of `panels`. Only `count` of its elements are read.
mlir::Value emitColumns(KernelBuilder &b, const Tiling &tiling,
                        const Panels &panels, int64_t n, int64_t count);

/// How far iteration `index` of `loops` is from their first, in `operand`.
Offset locateAlong(llvm::ArrayRef<Dimension> loops,
                   const Plan::Operand &operand, Offset index);

/// The operands of one register tile.
struct Tile {
  int64_t height = 1, width = 1;
  /// The buffer of rows, the first row's place in it, and their distance.
  /// Without a buffer, the rows are all ones.
  mlir::Value rows;
  Offset rowsAt;
  int64_t rowStride = 0;
  /// In place of that distance, if there is none: each row's own start.
  llvm::SmallVector<Offset, 0> rowStarts;
  Offset getRowStart(int64_t row) const {
    return rowStarts.empty() ? row * rowStride : rowStarts[row];
  }
  Panels columns;
  /// How many groups of K to sum.
  Offset groups;
  /// This tile's share of the next strip, and how many elements of it to ask
  /// for with each group. None if that is 0.
  mlir::Value prefetched;
  Offset prefetchAt;
  int64_t prefetchStep = 0;
  /// The elements from one group's share to the next.
  Offset prefetchStride;
};

/// Adds the tile's products to `sums`: its vectors, row by row.
Values emitTile(KernelBuilder &b, const Tiling &tiling, const Tile &tile,
                Values sums);

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_TILE_H
