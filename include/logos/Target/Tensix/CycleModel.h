//===- CycleModel.h - How long a program should take on a card ------------===//
//
// docs/tensix-performance.md has the formula, the fit and its errors.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_TENSIX_CYCLEMODEL_H
#define LOGOS_TARGET_TENSIX_CYCLEMODEL_H

#include "logos/Target/Tensix/Blocking.h"

namespace logos::tensix {

/// The constants are fitted by test/Unit/Tensix/CycleModelTest.cpp.
struct CycleModel {
  /// To start a program that has been traced.
  double launchCycles = 3470;
  /// The shares of unpacking and of packing that math does not hide.
  double exposedUnpack = 0.45, exposedPack = 0.93;
  /// The share of a link at which a core reads blocks and sends them on.
  double feedShare = 0.36;
  /// The share of DRAM's bandwidth at which the grid writes its output.
  double writeShare = 0.34;

  double countCycles(const TiledProduct &product, const Blocking &blocking,
                     const Chip &chip) const;

  /// For a program without a product, in which the busiest core takes `steps`
  /// SFPU steps and moves `bytes`. No published timing calibrates it.
  double countMapCycles(int64_t steps, int64_t bytes, int64_t cores,
                        const Chip &chip) const;
};

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_CYCLEMODEL_H
