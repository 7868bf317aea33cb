//===- Contraction.cpp - The loops around a register tile -----------------===//

#include "Kernels.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

namespace {
/// Builds the nest that Tiling.h describes, from the outside in. Each level
/// records where it stands for the levels within.
class ContractionNest {
public:
  ContractionNest(KernelBuilder &b, const Plan &plan, const Tiling &tiling,
                  const Workspace &workspace)
      : b(b), plan(plan), t(tiling), workspace(workspace), outer(plan),
        kBlocks(llvm::divideCeilSigned(t.k, t.blockK)) {}

  void emit() {
    int64_t strips = llvm::divideCeilSigned(t.n.extent, t.strip);
    int64_t rowBlocks = llvm::divideCeilSigned(t.tileCount, t.blockTiles);
    int64_t columnBlocks = llvm::divideCeilSigned(strips, t.blockStrips);
    b.forNest(t.outer, Point(plan), [&](const Point &point) {
      outer = point;
      b.forEach(0, rowBlocks, [&](Offset rowBlock) {
        firstTile = rowBlock * t.blockTiles;
        endTile = min(firstTile + t.blockTiles, t.tileCount);
        firstRow = rowOfTile(firstTile);
        endRow = rowOfTile(endTile);
        b.forEach(0, columnBlocks, [&](Offset columnBlock) {
          b.forEach(0, kBlocks, [&](Offset index) {
            kBlock = index;
            emitBlock(columnBlock, columnBlocks);
          });
        });
      });
    });
  }

private:
  Offset rowOfTile(const Offset &tile) const {
    if (t.tallTiles == t.tileCount)
      return tile * t.tileRows;
    return tile * (t.tileRows - 1) + min(tile, t.tallTiles);
  }

  void emitBlock(const Offset &columnBlock, int64_t columnBlocks) {
    if (workspace.rowCopy)
      b.forEach(firstRow, endRow, [&](Offset row) {
        emitCopyRow(b, t, outer.at(t.m, row), kBlock, workspace.rowCopy,
                    (row - firstRow) * t.rowPitch);
      });
    firstStrip = columnBlock * t.blockStrips;
    int64_t wholeStrips = t.n.extent / t.strip, tail = t.n.extent % t.strip;
    // A last panel is padded, so where the sums pass through the scratch, a
    // wide matrix can spare the compile time of narrower tiles for it.
    constexpr int64_t wide = 16;
    bool padsTail = tail != 0 && !t.storesDirectly && t.strip == t.panel &&
                    wholeStrips >= wide;
    b.forEach(firstStrip,
              min(firstStrip + t.blockStrips, wholeStrips + padsTail),
              [&](Offset index) {
                sumStrip(index, t.strip);
                if (padsTail)
                  b.ifEqual(
                      index, wholeStrips, [&] { return finishStrip(tail); },
                      [&] { return finishStrip(t.strip); });
                else
                  finishStrip(t.strip);
              });
    if (tail != 0 && !padsTail)
      b.ifEqual(columnBlock, columnBlocks - 1, [&] {
        sumStrip(wholeStrips, tail);
        return finishStrip(tail);
      });
  }

  void sumStrip(const Offset &index, int64_t width) {
    strip = index;
    b.forEach(firstTile, min(endTile, t.tallTiles), [&](Offset tile) {
      sumTile(tile, tile * t.tileRows, t.tileRows, width);
    });
    if (t.tallTiles != t.tileCount)
      b.forEach(max(firstTile, t.tallTiles), endTile, [&](Offset tile) {
        sumTile(tile, tile * (t.tileRows - 1) + t.tallTiles, t.tileRows - 1,
                width);
      });
  }

  Values finishStrip(int64_t width) {
    if (t.storesDirectly)
      return {};
    return b.ifEqual(kBlock, kBlocks - 1, [&] {
      emitEpilogue(width);
      return Values();
    });
  }

  /// Where the current strip's sums for `row` wait between blocks of K, and for
  /// the epilogue.
  Offset partialsOf(const Offset &row) const {
    Offset stripAt = t.splitsK() ? (strip - firstStrip) * t.blockRows() : 0;
    return (stripAt + row - firstRow) * t.strip;
  }

  Tile locateTile(const Offset &index, const Offset &row, int64_t height,
                  int64_t width) const {
    int64_t group = t.dot.group();
    Offset firstK = kBlock * t.blockK;
    Tile tile{.height = height, .width = width, .packed = workspace.packed};
    if (workspace.rowCopy) {
      tile.rows = workspace.rowCopy;
      tile.rowStride = t.rowPitch;
      tile.rowsAt = (row - firstRow) * t.rowPitch;
    } else {
      tile.rows = b.buffers.at(t.rows.value);
      tile.rowStride = t.m.strideIn(t.rows);
      tile.rowsAt = outer.at(t.m, row).offsetIn(t.rows) + firstK;
    }
    int64_t stripSize = t.strip / t.panel * t.panelSize();
    tile.packedAt =
        getPackedOffset(t, outer) + strip * stripSize + firstK * t.panel;
    tile.groups =
        min(llvm::divideCeilSigned(t.k, group) - kBlock * (t.blockK / group),
            t.blockK / group);
    if (t.prefetches && width == t.strip) {
      tile.prefetchStep = llvm::divideCeilSigned(t.panel * group, t.blockTiles);
      tile.prefetchAt = tile.packedAt + stripSize +
                        (index - firstTile) * (std::min(t.blockK, t.k) / group *
                                               tile.prefetchStep);
    }
    for (Offset *start : {&tile.rowsAt, &tile.packedAt, &tile.prefetchAt})
      *start = start->opaque();
    return tile;
  }

  void sumTile(const Offset &index, const Offset &row, int64_t height,
               int64_t width) {
    int64_t lanes = t.tier.lanes;
    SmallVector<std::pair<int64_t, int64_t>> vectors;
    for (int64_t m = 0; m < height; ++m)
      for (int64_t n = 0; n < width; n += lanes)
        vectors.emplace_back(m, n);

    Offset partials = t.storesDirectly ? 0 : partialsOf(row).opaque();
    auto start = [&] {
      return Values(vectors.size(), b.zeros(lanes, t.sumType));
    };
    auto resume = [&] {
      Values sums;
      for (auto [m, n] : vectors)
        sums.push_back(
            b.load(workspace.partials, partials + m * t.strip + n, lanes));
      return sums;
    };
    Values sums = b.ifEqual(kBlock, 0, start, resume);
    sums = emitTile(b, t, locateTile(index, row, height, width), sums);

    Point corner = outer.at(t.m, row).at(t.n, strip * t.strip);
    Offset resultAt =
        t.storesDirectly ? corner.offsetIn(plan.result).opaque() : 0;
    for (auto [place, sum] : llvm::zip_equal(vectors, sums)) {
      auto [m, n] = place;
      if (t.storesDirectly)
        b.store(b.slice(sum, 0, std::min(lanes, width - n)),
                b.buffers.at(plan.result.value),
                resultAt + m * t.m.strideIn(plan.result) + n);
      else
        b.store(sum, workspace.partials, partials + m * t.strip + n);
    }
  }

  /// The strip's sums are still in L1, so this costs no pass over memory; and
  /// as a loop, its code is not repeated for each register of the tile.
  void emitEpilogue(int64_t width) {
    b.forEach(firstRow, endRow, [&](Offset row) {
      b.forChunks(width, t.panel, [&](Offset n, int64_t count) {
        Point point = outer.at(t.m, row).along(t.n, strip * t.strip + n, count);
        Value sums = b.load(workspace.partials, partialsOf(row) + n, count);
        b.write(emitStages(b, plan.stages, sums, point), plan.result, point);
      });
    });
  }

  KernelBuilder &b;
  const Plan &plan;
  const Tiling &t;
  const Workspace &workspace;

  Point outer;
  int64_t kBlocks;
  Offset firstTile, endTile, firstRow, endRow, firstStrip, kBlock, strip;
};
} // namespace

void cpu::emitContraction(KernelBuilder &b, const Plan &plan,
                          const Tiling &tiling, const Workspace &workspace) {
  ContractionNest(b, plan, tiling, workspace).emit();
}
