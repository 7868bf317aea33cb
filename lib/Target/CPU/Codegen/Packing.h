//===- Packing.h - A contraction's operands, as its kernels read them -----===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_PACKING_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_PACKING_H

#include "Tile.h"

namespace logos::cpu {

/// `count` elements of `operand` at `point`, from element `k` of K on.
mlir::Value readAlongK(KernelBuilder &b, const Factors &factors,
                       const Plan::Operand &operand, const Point &point,
                       const Offset &k, int64_t count, mlir::Type type);

/// The whole packed columns of the outer index `outer`.
Panels getPackedPanels(const Tiling &tiling, mlir::Value packed,
                       const Point &outer);

/// Visits the panels from `first` to `end`, each with its number of columns.
void forPanels(KernelBuilder &b, const Tiling &tiling, const Offset &first,
               const Offset &end,
               llvm::function_ref<void(const Offset &, int64_t)> body);

/// Some panels, and block `kBlock` of K in blocks of `depth`.
struct ColumnBlock {
  Offset firstPanel, endPanel, kBlock;
  int64_t depth = 0;

  /// Its groups, the last of K included even if that is short.
  Offset countGroups(const Tiling &tiling) const;
};

/// Packs a block of the columns at `outer`. `to` are the panels from the
/// matrix's first on, and the block's first group.
void emitPackBlock(KernelBuilder &b, const Tiling &tiling, const Point &outer,
                   const ColumnBlock &block, const Panels &to);

/// Copies block `kBlock` of the row at `point` to row `index` of `copy`, as
/// operands of the instruction. Rows that it takes together alternate groups.
void emitCopyRow(KernelBuilder &b, const Tiling &tiling, const Point &point,
                 const Offset &kBlock, mlir::Value copy, const Offset &index);

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_PACKING_H
