//===- Blocking.cpp - How a product is shared among the cores -------------===//

#include "logos/Target/Tensix/Blocking.h"

#include "logos/Target/Tensix/CycleModel.h"

using namespace logos;
using namespace logos::tensix;
using Layout = Blocking::Layout;

constexpr int64_t kMaxBlockSide = 32;

int64_t Blocking::countBlocks(const TiledProduct &product) const {
  int64_t steps =
      product.batch * countStepsOnM(product) * countStepsOnN(product);
  return layout == Layout::Dealt ? countParts(steps, countCores()) : steps;
}

int64_t Blocking::countL1Bytes(const TiledProduct &product) const {
  int64_t inputs = rows * product.in0Bytes + columns * product.in1Bytes;
  int64_t sums =
      product.outputBytes + (product.keepsPartials ? product.partialBytes : 0);
  return depth * product.kBlock * inputs + rows * columns * sums +
         2 * product.epilogueBytes + product.scratchBytes;
}

Blocking tensix::coverCores(int64_t cores, const Chip &chip) {
  cores = evenPart(cores, chip.gridX * chip.gridY);
  Blocking best{
      .layout = Layout::Dealt, .gridX = chip.gridX, .gridY = chip.gridY};
  for (int64_t y = countParts(cores, chip.gridX); y <= chip.gridY; ++y) {
    if (int64_t x = countParts(cores, y); x * y < best.countCores()) {
      best.gridX = x;
      best.gridY = y;
    }
  }
  return best;
}

/// The subblock that unpacks the fewest tiles for each product.
static void chooseSubblock(Blocking &blocking, int64_t dstTiles) {
  auto cost = [](int64_t rows, int64_t columns) {
    return 1.0 / rows + 1.0 / columns;
  };
  for (int64_t rows = 1; rows <= dstTiles; ++rows)
    for (int64_t columns = 1; rows * columns <= dstTiles; ++columns)
      if (blocking.rows % rows == 0 && blocking.columns % columns == 0 &&
          cost(rows, columns) < cost(blocking.subRows, blocking.subColumns))
        std::tie(blocking.subRows, blocking.subColumns) = {rows, columns};
}

static Blocking placeBlocks(const TiledProduct &product, const Chip &chip,
                            Layout layout, int64_t rows, int64_t columns) {
  int64_t down = countParts(product.m, rows);
  int64_t across = countParts(product.n, columns);
  Blocking blocking{.gridX = evenPart(across, chip.gridX),
                    .gridY = evenPart(down, chip.gridY)};
  if (layout != Layout::TwoD)
    blocking = coverCores(
        layout == Layout::OneD ? across : product.batch * down * across, chip);
  blocking.layout = layout;
  blocking.rows = rows;
  blocking.columns = columns;
  chooseSubblock(blocking, product.dstTiles);
  return blocking;
}

Blocking tensix::chooseBlocking(const TiledProduct &product, const Chip &chip,
                                llvm::ArrayRef<Layout> layouts) {
  Blocking best{.depth = 1};
  double fewest = INFINITY;
  for (Layout layout : layouts) {
    for (int64_t m = std::min(product.m, kMaxBlockSide); m > 0; --m) {
      for (int64_t n = std::min(product.n, kMaxBlockSide); n > 0; --n) {
        if (product.holdsSums && m * n > product.dstTiles)
          continue;
        Blocking blocking = placeBlocks(product, chip, layout, m, n);
        if (blocking.countL1Bytes(product) > chip.l1Bytes)
          blocking.depth = 1;
        if (blocking.countL1Bytes(product) > chip.l1Bytes)
          continue;
        double cycles = CycleModel().countCycles(product, blocking, chip);
        if (cycles < fewest)
          std::tie(best, fewest) = {blocking, cycles};
      }
    }
  }
  return best;
}
