//===- Codes.h - Packs quantised weights, and widens them -----------------===//
//
// Dequantization.h gives the layout. In `Panels` of codes, a group is a run.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_CODES_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_CODES_H

#include "Tile.h"

namespace logos::cpu {

/// Packs the panels from `first` to `end` of one matrix, whose panels are `to`.
void emitPackCodes(KernelBuilder &b, const Tiling &tiling, const Offset &matrix,
                   const Offset &first, const Offset &end, const Panels &to);

/// Takes an element of K, which vector of the strip it is for, those weights as
/// f32, and what the loop carries.
using WeightVisitor = llvm::function_ref<void(const Offset &k, int64_t vector,
                                              mlir::Value weights, Values &)>;

/// Dequantises `depth` elements of K, ascending, for `vectors` of columns.
Values foldWeights(KernelBuilder &b, const Tiling &tiling, const Panels &codes,
                   const Offset &depth, int64_t vectors, const Values &initial,
                   WeightVisitor visit);

/// `emitTile`, for a tile whose columns are codes.
Values emitTileOfCodes(KernelBuilder &b, const Tiling &tiling, const Tile &tile,
                       const Values &sums);

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_CODES_H
