//===- Layouts.h - Tiles that suit what is already on the device ----------===//

#ifndef LOGOS_LIB_TARGET_TENSIX_LAYOUTS_H
#define LOGOS_LIB_TARGET_TENSIX_LAYOUTS_H

#include "logos/Target/Tensix/Launch.h"

namespace logos::tensix {

/// The loops of a map, such that the tiles of `operand` lie as those of `piece`
/// do. The piece's path has one entry.
std::optional<MatrixLoops>
alignMap(const Plan &plan, const Plan::Operand &operand, const Piece &piece);

/// The loops of a Plan that works on rows, with `height` rows in each matrix.
/// The columns are the last `wideLoops` loops.
std::optional<MatrixLoops> stackRows(const Plan &plan, size_t wideLoops,
                                     int64_t height);

} // namespace logos::tensix

#endif // LOGOS_LIB_TARGET_TENSIX_LAYOUTS_H
