//===- CycleModel.h - How long a program should take on a card ------------===//
//
// docs/tensix-performance.md has the formula, the fit and its errors.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_TENSIX_CYCLEMODEL_H
#define LOGOS_TARGET_TENSIX_CYCLEMODEL_H

#include "logos/Runtime/Tensix/View.h"
#include "logos/Target/Tensix/Blocking.h"

namespace logos::tensix {

/// The constants are fitted by test/Unit/Tensix/CycleModelTest.cpp.
struct CycleModel {
  /// To start a program that has been traced.
  double launchCycles = 3240;
  /// The shares of unpacking and of packing that math does not hide.
  double exposedUnpack = 0.45, exposedPack = 0.93;
  /// The share of a link at which a core reads blocks and sends them on.
  double feedShare = 0.36;
  /// The share of DRAM's bandwidth at which the grid writes its output.
  double writeShare = 0.34;

  /// From the host, for a copy, or for a program that was not traced.
  double dispatchMicroseconds = 7.8;

  /// To ask for a K block and hand it on, however short it is.
  static constexpr double kBlockCycles = 260;
  /// Estimates of what a mover takes to copy a page's first column across it,
  /// and to split it into halves.
  static constexpr int64_t kSpreadCycles = 1500, kSplitCycles = 4000;

  double countCycles(const TiledProduct &product, const Blocking &blocking,
                     const Chip &chip) const;

  struct Effort {
    int64_t steps = 0, bytes = 0, moverCycles = 0;
  };
  /// For a program without a product, in which the busiest core takes so many
  /// `turns`. No published timing calibrates this or what follows.
  double countMapCycles(Effort turn, int64_t turns, int64_t cores,
                        const Chip &chip) const;
  /// What a view adds to the reading of a tile.
  static int64_t countViewCycles(const sim::ViewTable &table,
                                 const sim::TensorType &type);
  /// Between the host and the device.
  double countCopySeconds(int64_t bytes, const Chip &chip) const;
};

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_CYCLEMODEL_H
