//===- OuterProducts.h - A tile in SME's matrix registers -----------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_OUTERPRODUCTS_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_OUTERPRODUCTS_H

#include "Calls.h"
#include "Tile.h"

namespace logos::cpu {

/// Adds the tile's products to the sums in `partials` from `at` on, whose rows
/// are a strip apart.
void emitOuterTile(KernelBuilder &b, KernelTable &kernels, const Tiling &tiling,
                   const Tile &tile, mlir::Value partials, const Offset &at);

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_OUTERPRODUCTS_H
