//===- Blocking.h - How a product is shared among the cores ---------------===//
//
// Nothing here changes a bit of the result, so the choice is the cycle model's.
//
//===----------------------------------------------------------------------===//

#ifndef LOGOS_TARGET_TENSIX_BLOCKING_H
#define LOGOS_TARGET_TENSIX_BLOCKING_H

#include "logos/Target/Tensix/Chip.h"

#include "llvm/Support/MathExtras.h"

#include <map>

namespace logos::tensix {

inline int64_t countParts(int64_t whole, int64_t part) {
  return llvm::divideCeilSigned(whole, part);
}

/// The least part that cuts `whole` into no more parts than `most` does.
inline int64_t evenPart(int64_t whole, int64_t most) {
  return countParts(whole, countParts(whole, most));
}

/// A batch of matrix products, in tiles and in the bytes of a page.
struct TiledProduct {
  int64_t batch = 1, m = 1, n = 1, k = 1, kBlock = 1;
  int64_t in0Bytes = 0, in1Bytes = 0, partialBytes = 0, outputBytes = 0;
  /// Whether partial sums need a region of their own.
  bool keepsPartials = false;
  int64_t phases = 4;
  /// The most tiles in a subblock.
  int64_t dstTiles = 4;
  /// For each output tile: the epilogue's steps, and the bytes that it reads.
  int64_t epilogueSteps = 0, epilogueBytes = 0;
  /// What the movers add to reading a tile of each side, and the epilogue's.
  int64_t in0Cycles = 0, in1Cycles = 0, epilogueCycles = 0;
  /// The L1 that views and halves take.
  int64_t scratchBytes = 0;
  /// Whether a block is one subblock, which stays in Dst through all of K.
  bool holdsSums = false;
  /// Whether in0 and the output live in L1, as in some of the vendor's timings.
  bool resident = false;

  int64_t countKBlocks() const { return countParts(k, kBlock); }
  auto operator<=>(const TiledProduct &) const = default;
};

struct Blocking {
  enum class Layout {
    /// A row of cores shares in0 and a column in1, each by multicast.
    TwoD,
    /// All cores share in0, and each has columns of its own.
    OneD,
    /// Blocks are dealt to the cores, which share nothing.
    Dealt,
  };
  Layout layout = Layout::TwoD;
  int64_t gridX = 1, gridY = 1;
  /// A core's output block, and the part of it that is in Dst at once.
  int64_t rows = 1, columns = 1, subRows = 1, subColumns = 1;
  /// The K blocks that an input's buffer holds.
  int64_t depth = 2;

  int64_t countCores() const { return gridX * gridY; }
  /// The blocks, side by side, that the grid takes in one step.
  int64_t countCoresOnM() const { return layout == Layout::TwoD ? gridY : 1; }
  int64_t countCoresOnN() const {
    return layout == Layout::TwoD   ? gridX
           : layout == Layout::OneD ? countCores()
                                    : 1;
  }
  int64_t countStepsOnM(const TiledProduct &product) const {
    return countParts(product.m, rows * countCoresOnM());
  }
  int64_t countStepsOnN(const TiledProduct &product) const {
    return countParts(product.n, columns * countCoresOnN());
  }
  /// The output blocks of the busiest core.
  int64_t countBlocks(const TiledProduct &product) const;
  int64_t countL1Bytes(const TiledProduct &product) const;
};

/// The fastest blocking that fits the chip. If none does, the smallest.
Blocking chooseBlocking(const TiledProduct &product, const Chip &chip,
                        llvm::ArrayRef<Blocking::Layout> layouts = {
                            Blocking::Layout::TwoD, Blocking::Layout::OneD,
                            Blocking::Layout::Dealt});

/// What `chooseBlocking` has answered so far, for one chip, by its grid.
using BlockingCache =
    std::map<std::tuple<TiledProduct, int64_t, int64_t>, Blocking>;

/// The smallest grid with at least `cores`, or else the whole chip.
Blocking coverCores(int64_t cores, const Chip &chip);

} // namespace logos::tensix

#endif // LOGOS_TARGET_TENSIX_BLOCKING_H
