//===- PackedTables.h - Gathers from a contraction's packed columns -------===//
//
// A decoder's embedding table is often the weights of its last layer. Reading
// its rows out of that layer's panels is slower, but then it is stored only
// once.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_PACKEDTABLES_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_PACKEDTABLES_H

#include "Tile.h"

namespace logos::cpu {

/// The operands that a tiling's packed columns are made from, the codes or the
/// floats first.
llvm::SmallVector<const Plan::Operand *>
listPackedOperands(const Tiling &tiling);

/// One of those, whose every element the panels hold.
struct PackedTable {
  static std::optional<PackedTable> find(const Plan &plan, const Tiling &tiling,
                                         size_t operand);

  /// The element at the row-major `position`, as a vector of one lane.
  mlir::Value read(KernelBuilder &b, mlir::Value packed,
                   const Offset &position) const;

  Plan plan;
  Tiling tiling;
  size_t operand = 0;
  /// Its elements for each column.
  int64_t length = 1;
};

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_PACKEDTABLES_H
