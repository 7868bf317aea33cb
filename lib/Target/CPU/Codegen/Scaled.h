//===- Scaled.h - The code of a scaled product ----------------------------===//
//
// ScaledProduct.h gives the layouts. In `Panels` of its codes, a group is a
// run.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_LIB_TARGET_CPU_CODEGEN_SCALED_H
#define LOGOS_LIB_TARGET_CPU_CODEGEN_SCALED_H

#include "Tile.h"

namespace logos::cpu {

/// Packs the panels from `first` to `end` of the matrix at `outer`.
void emitPackScaled(KernelBuilder &b, const Tiling &tiling, const Point &outer,
                    const Offset &first, const Offset &end, const Panels &to);

/// Copies `runs` of a strip's panels of nibbles to `buffer`, as bytes.
Panels emitWidenScaled(KernelBuilder &b, const Tiling &tiling,
                       const Panels &nibbles, int64_t width, const Offset &runs,
                       mlir::Value buffer);

/// Adds the tile's blocks to its sums, which are rows of a strip in `partials`
/// from `at` on.
void emitScaledTile(KernelBuilder &b, const Tiling &tiling, const Tile &tile,
                    mlir::Value partials, const Offset &at);

} // namespace logos::cpu

#endif // LOGOS_LIB_TARGET_CPU_CODEGEN_SCALED_H
