//===- Contraction.cpp - The loops around a register tile -----------------===//

#include "Codes.h"
#include "Kernels.h"
#include "OuterProducts.h"
#include "Packing.h"
#include "Scaled.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace logos;
using namespace logos::cpu;

Cuts::Cuts(KernelBuilder &b, const Tiling &t)
    : rows(b.count(t.rowLoops)), columns(b.count(t.n)),
      depth(t.hasLimitedK() ? b.count(t.kLoops) : t.k), tileCount(t.tileCount),
      tileRows(t.tileRows), tallTiles(t.tallTiles), blockTiles(t.blockTiles),
      rowBlocks(t.rowBlocks()),
      columnBlocks(countParts(columns, t.blockStrips * t.strip)),
      kBlocks(t.splitsK() ? max(countParts(depth, t.blockK), 1) : 1) {
  if (t.m.limit) {
    int64_t height = t.bundle();
    Offset bundles = countParts(rows, height);
    tileCount = countParts(bundles, t.tileRows / height);
    Offset tileBundles = countParts(bundles, tileCount);
    tileRows = tileBundles * height;
    tallTiles = bundles - tileCount * (tileBundles - 1);
    rowBlocks = countParts(tileCount, t.blockTiles);
    blockTiles = countParts(tileCount, rowBlocks);
  }
  chunks = b.count(t.outer) * rowBlocks * columnBlocks;
}

namespace {
/// Builds the nest that Tiling.h describes, from the outside in. Each level
/// records where it stands for the levels within.
class ContractionNest {
public:
  ContractionNest(KernelBuilder &b, const Plan &plan, const Tiling &tiling,
                  const Workspace &workspace)
      : b(b), plan(plan), t(tiling), cuts(b, tiling), workspace(workspace),
        stripPanels(t.strip / t.panel), outer(plan) {}

  void emit() {
    b.forShare([&](Offset chunk) {
      Offset columnBlock = chunk % cuts.columnBlocks;
      Offset rowBlocks = chunk / cuts.columnBlocks;
      outer = b.locate(Point(plan), t.outer, rowBlocks / cuts.rowBlocks);
      firstTile = rowBlocks % cuts.rowBlocks * cuts.blockTiles;
      endTile = min(firstTile + cuts.blockTiles, cuts.tileCount);
      firstRow = rowOfTile(firstTile);
      endRow = min(rowOfTile(endTile), cuts.rows);
      if (t.listsRowStarts)
        listRowStarts();
      firstStrip = columnBlock * t.blockStrips;
      Offset firstPanel = firstStrip * stripPanels;
      block = {firstPanel,
               min(firstPanel + t.blockStrips * stripPanels,
                   divideUp(t.n.extent, t.panel)),
               0, t.blockK};
      b.forEach(0, cuts.kBlocks, [&](Offset index) {
        block.kBlock = index;
        emitBlock(columnBlock);
      });
    });
  }

private:
  Point locateRow(const Offset &row) const {
    return b.locate(outer, t.rowLoops, row);
  }

  /// Finding a row among several loops takes a division, which no tile should.
  void listRowStarts() {
    rowStarts = b.allocateOnStack(t.blockRows(), b.getIndexType());
    b.forEach(firstRow, endRow, [&](Offset row) {
      memref::StoreOp::create(b, locateRow(row).offsetIn(t.rows).materialize(b),
                              rowStarts, (row - firstRow).materialize(b));
    });
  }

  Offset rowOfTile(const Offset &tile) const {
    if (!t.m.limit && t.tallTiles == t.tileCount)
      return tile * t.tileRows;
    int64_t height = t.bundle();
    return tile * (cuts.tileRows - height) + min(tile, cuts.tallTiles) * height;
  }

  /// The current block of K, from the matrix's first panel on. This packs the
  /// block's panels if they are not.
  Panels locateBlock() {
    Offset firstGroup = block.kBlock * (t.blockK / t.stepDepth());
    if (t.packing == Packing::Whole)
      return getPackedPanels(t, workspace.packed, outer).from(0, firstGroup);
    if (t.packing == Packing::None)
      return Panels{b.buffers.at(t.columns.value), t.packedType,
                    outer.offsetIn(t.columns),
                    t.kLoops.front().strideIn(t.columns), t.panel}
          .from(0, firstGroup);
    Panels copy = Panels::packed(t, workspace.columnCopy, 0, t.blockK)
                      .from(block.firstPanel * -1, 0);
    emitPackBlock(b, t, outer, block, copy);
    return copy;
  }

  void emitBlock(const Offset &columnBlock) {
    if (workspace.rowCopy)
      b.forEach(firstRow, endRow, [&](Offset row) {
        emitCopyRow(b, t, locateRow(row), block.kBlock, workspace.rowCopy,
                    row - firstRow);
      });
    columns = locateBlock();
    int64_t wholeStrips = t.n.extent / t.strip, tail = t.n.extent % t.strip;
    // A last panel is padded, so where the sums pass through the scratch, a
    // wide matrix can spare the compile time of narrower tiles for it.
    constexpr int64_t kWide = 16;
    bool padsTail = tail != 0 && !finishesInRegisters(t.strip) &&
                    stripPanels == 1 && wholeStrips >= kWide &&
                    t.packing != Packing::None;
    b.forEach(
        firstStrip,
        min(firstStrip + t.blockStrips,
            min(countParts(cuts.columns, t.strip), wholeStrips + padsTail)),
        [&](Offset index) {
          sumStrip(index, t.strip, [&] {
            if (!padsTail)
              return finishRows(t.strip);
            return b.ifEqual(
                index, wholeStrips, [&] { return finishRows(tail); },
                [&] { return finishRows(t.strip); });
          });
        });
    if (tail != 0 && !padsTail)
      b.ifEqual(columnBlock, t.columnBlocks() - 1, [&] {
        sumStrip(wholeStrips, tail, [&] { return finishRows(tail); });
        return Values();
      });
  }

  Panels getStripColumns(int64_t ahead = 0) const {
    return columns.from((strip + ahead) * stripPanels, 0);
  }

  Panels widenStrip(int64_t width) {
    Panels narrow = getStripColumns();
    int64_t group = t.dot().group, count = t.multiplier.getWidth();
    if (t.scaled)
      return emitWidenScaled(b, t, narrow, width,
                             block.countGroups(t) / (t.stepDepth() / group),
                             workspace.columnCopy);
    Panels wide{workspace.columnCopy, t.multiplier.operandType, 0,
                t.panel * group, t.panel * t.blockK};
    if (t.dequantization) {
      foldWeights(
          b, t, narrow, block.countGroups(t), roundUp(width, t.panel) / count,
          {}, [&](const Offset &k, int64_t vector, Value weights, Values &) {
            int64_t n = vector * count;
            b.store(weights, wide.buffer,
                    wide.from(n / t.panel, k).at + n % t.panel);
          });
      return wide;
    }
    b.forEach(0, block.countGroups(t), [&](Offset index) {
      Panels from = narrow.from(0, index), to = wide.from(0, index);
      for (int64_t n = 0; n < roundUp(width, t.panel); n += count / group)
        b.store(emitColumns(b, t, from, n, count), wide.buffer,
                to.from(n / t.panel, 0).at + n % t.panel * group);
    });
    return wide;
  }

  /// `finish` runs the epilogue on the rows from `firstDone` to `endDone`.
  void sumStrip(const Offset &index, int64_t width,
                function_ref<Values()> finish) {
    strip = index;
    Panels panels = t.widensStrips ? widenStrip(width) : getStripColumns();
    firstDone = firstRow;
    endDone = endRow;
    int64_t lowest = t.m.limit                    ? t.bundle()
                     : t.tallTiles == t.tileCount ? t.tileRows
                                                  : t.tileRows - t.bundle();
    b.forEach(firstTile, endTile, [&](Offset tile) {
      Offset row = rowOfTile(tile), end = rowOfTile(tile + 1);
      if (t.finishesTiles()) {
        firstDone = row;
        endDone = min(end, endRow);
      }
      sumAnyTile(tile, row, end - row, t.tileRows, lowest, width, panels);
      if (t.finishesTiles())
        finish();
    });
    if (!t.finishesTiles())
      finish();
  }

  /// Has code for each `height` from `least` to `most`.
  Values sumAnyTile(const Offset &index, const Offset &row,
                    const Offset &height, int64_t most, int64_t least,
                    int64_t width, const Panels &panels) {
    auto sum = [&] {
      sumTile(index, row, most, width, panels);
      return Values();
    };
    int64_t lower = most - t.bundle();
    return lower < least ? sum()
                         : b.ifEqual(
                               height, most, sum,
                               [&] {
                                 return sumAnyTile(index, row, height, lower,
                                                   least, width, panels);
                               });
  }

  bool finishesInRegisters(int64_t width) const {
    return t.resultIsPlain ||
           (t.hasShortEpilogue && !workspace.rounding && width == t.strip);
  }

  Values finishRows(int64_t width) {
    if (finishesInRegisters(width))
      return {};
    return b.ifEqual(block.kBlock, cuts.kBlocks - 1, [&] {
      emitEpilogue(width);
      return Values();
    });
  }

  /// Where the current strip's sums for `row` wait between blocks of K, and for
  /// the epilogue.
  Offset partialsOf(const Offset &row) const {
    if (!t.splitsK())
      return (row - firstDone) * t.strip;
    return ((strip - firstStrip) * t.blockRows() + row - firstRow) * t.strip;
  }

  Tile locateTile(const Offset &index, const Offset &row, int64_t height,
                  int64_t width, const Panels &panels) const {
    Tile tile{.height = height,
              .width = width,
              .columns = panels,
              .groups =
                  t.hasLimitedK()
                      ? min(cuts.depth - block.kBlock * t.blockK, t.blockK)
                      : block.countGroups(t)};
    if (workspace.rowCopy) {
      tile.rows = workspace.rowCopy;
      tile.rowStride = t.rowPitch();
      tile.rowsAt = (row - firstRow) * t.rowPitch();
    } else {
      tile.rows = b.buffers.at(t.rows.value);
      Offset along = t.isDepthwise      ? strip * t.strip
                     : t.segment == t.k ? block.kBlock * t.rowLength(t.blockK)
                                        : 0;
      for (int64_t i = 0; rowStarts && i < height; ++i) {
        Value at = (row - firstRow + i).materialize(b);
        Offset start(b, memref::LoadOp::create(b, rowStarts, at));
        tile.rowStarts.push_back((start + along).opaque());
      }
      if (!rowStarts) {
        tile.rowStride = t.m.strideIn(t.rows);
        tile.rowsAt = outer.offsetIn(t.rows) + row * tile.rowStride + along;
      }
    }
    if (t.prefetchesColumns && t.packing == Packing::Whole &&
        width == t.strip) {
      int64_t groups = std::min(t.blockK, t.k) / t.dot().group;
      tile.prefetched = workspace.packed;
      // With a limit there may be only one tile to ask for all of it.
      tile.prefetchStep = divideUp(t.stepSize(), t.m.limit ? 1 : t.blockTiles);
      tile.prefetchStride = countParts(t.stepSize(), cuts.blockTiles);
      tile.prefetchAt = getStripColumns(/*ahead=*/1).at +
                        (index - firstTile) * (tile.prefetchStride * groups);
    }
    if (t.prefetchesRows && t.stripCount() > 1) {
      int64_t share = divideUp(t.tileRows * t.dot().group, t.stripCount());
      tile.prefetched = b.buffers.at(t.rows.value);
      tile.prefetchStride = tile.prefetchStep = share;
      tile.prefetchAt = outer.offsetIn(t.rows) + endRow * t.k +
                        (strip * t.blockTiles + index - firstTile) *
                            (share * t.k / t.dot().group);
    } else if (t.prefetchesRows) {
      tile.prefetched = b.buffers.at(t.rows.value);
      tile.prefetchStride = tile.prefetchStep = height * t.dot().group;
      tile.prefetchAt =
          locateRow(row + (workspace.rowCopy ? t.blockRows() : height))
              .offsetIn(t.rows);
    }
    for (Offset *start : {&tile.rowsAt, &tile.columns.at, &tile.prefetchAt})
      *start = start->opaque();
    return tile;
  }

  /// Calls `add` on the part of `tile` in each segment that its block reaches.
  Values foldSegments(const Tile &tile, const Values &sums,
                      function_ref<Values(const Tile &, const Values &)> add) {
    if (t.segment == t.k)
      return add(tile, sums);
    Offset first = block.kBlock * t.blockK, end = min(first + t.blockK, t.k);
    bool takesWhole = !t.splitsK() || t.blockK % t.segment == 0;
    return b.fold(
        first / t.segment, countParts(end, t.segment), sums,
        [&](Offset index, const Values &carried) {
          Offset start = index * t.segment;
          Offset skipped = takesWhole ? 0 : max(first - start, 0);
          Offset length =
              takesWhole ? t.segment : min(end - start, t.segment) - skipped;
          // Weights that were widened from codes are floats, one to a step.
          int64_t depth =
              t.dequantization && t.widensStrips ? 1 : t.stepDepth();
          Offset steps = (start + skipped - first) / depth;
          Tile part = tile;
          part.groups = length / t.dot().group;
          part.columns = tile.columns.beside(0, steps);
          part.prefetchAt = tile.prefetchAt + steps * tile.prefetchStride;
          Offset along = locateAlong(t.segmentLoops, t.rows, index) +
                         skipped / t.stepDepth() * t.rowLength(t.stepDepth());
          part.rowsAt = tile.rowsAt + along;
          for (Offset *place :
               {&part.rowsAt, &part.columns.at, &part.prefetchAt})
            *place = place->opaque();
          return add(part, carried);
        });
  }

  /// Packing a block would wait on memory with nothing to do meanwhile, so each
  /// tile asks for its share of the next block's lines.
  void prefetchNextBlock(const Offset &tile) {
    bool alongK = t.isContiguousInK(t.columns);
    int64_t width = t.blockStrips * t.strip, depth = std::min(t.blockK, t.k);
    int64_t kStride = t.kLoops.front().strideIn(t.columns),
            nStride = t.n.strideIn(t.columns);
    Offset next = block.kBlock + 1;
    Offset start =
        outer.at(t.n, firstStrip * t.strip + next / t.kBlocks() * width)
            .at(t.kLoops.front(), next % t.kBlocks() * t.blockK)
            .offsetIn(t.columns)
            .opaque();
    int64_t line = kCacheLine / bytesOf(t.columns.storedType);
    int64_t runLines = divideUp(alongK ? depth : width, line);
    int64_t share = divideUp(runLines * (alongK ? width : depth),
                             t.blockTiles * t.blockStrips);
    Offset first =
        (((strip - firstStrip) * t.blockTiles + tile - firstTile) * share)
            .opaque();
    b.forEach(first, first + share, [&](Offset index) {
      b.prefetch(b.buffers.at(t.columns.value),
                 start + index / runLines * (alongK ? nStride : kStride) +
                     index % runLines * line,
                 1);
    });
  }

  /// Loads and stores that miss would hold up the next tile.
  void prefetchEpilogue(const Point &corner, int64_t height, int64_t width) {
    SmallVector<const Plan::Operand *> operands;
    if (!workspace.rounding || workspace.rounding->keepsFloats)
      operands.push_back(&plan.result);
    llvm::append_range(operands, llvm::drop_begin(plan.getOperands(), 2));
    for (const Plan::Operand *operand : operands) {
      int64_t stride = t.m.strideIn(*operand);
      if (!operand->value || stride == 0 || t.n.strideIn(*operand) > 1 ||
          operand->storedType.getIntOrFloatBitWidth() < 8)
        continue;
      Offset at = corner.offsetIn(*operand).opaque();
      for (int64_t m = 0; m < height; ++m)
        b.prefetch(b.buffers.at(operand->value), at + m * stride, width);
    }
  }

  /// Adds the headers of the current strip's panels to a tile's sums.
  Values correct(Values sums, int64_t height) {
    if (t.headerSize() == 0)
      return sums;
    Type type = t.multiplier.sumType;
    int64_t vectors = int64_t(sums.size()) / height, bytes = bytesOf(type);
    for (int64_t i = 0; i < vectors; ++i) {
      int64_t n = i * t.lanes();
      Offset at = getStripColumns().from(n / t.panel, 0).at - t.headerSize() +
                  n % t.panel * bytes;
      Value start =
          b.bitcast(b.load(columns.buffer, at, t.lanes() * bytes), type);
      for (int64_t m = 0; m < height; ++m)
        sums[m * vectors + i] = b.add(sums[m * vectors + i], start);
    }
    return sums;
  }

  void sumScaledTile(const Offset &index, const Offset &row, int64_t height,
                     int64_t width, const Panels &panels) {
    Offset partials = partialsOf(row).opaque();
    b.ifEqual(block.kBlock, 0, [&] {
      b.forChunks(height * t.strip, t.panel, [&](Offset at, int64_t count) {
        b.store(b.zeros(count, t.getPartialsType()), workspace.partials,
                partials + at);
      });
      return Values();
    });
    if (t.prefetchesResult)
      b.ifEqual(block.kBlock, cuts.kBlocks - 1, [&] {
        prefetchEpilogue(locateRow(row).at(t.n, strip * t.strip), height,
                         width);
        return Values();
      });
    foldSegments(locateTile(index, row, height, width, panels), {},
                 [&](const Tile &part, const Values &) {
                   emitScaledTile(b, t, part, workspace.partials, partials);
                   return Values();
                 });
  }

  /// The row and the first column of each vector of a tile's sums.
  SmallVector<std::pair<int64_t, int64_t>> listVectors(int64_t height,
                                                       int64_t width) const {
    SmallVector<std::pair<int64_t, int64_t>> vectors;
    for (int64_t m = 0; m < height; ++m)
      for (int64_t n = 0; n < width; n += t.lanes())
        vectors.emplace_back(m, n);
    return vectors;
  }

  Values loadSums(const Offset &at, int64_t height, int64_t width) {
    Values sums;
    for (auto [m, n] : listVectors(height, width))
      sums.push_back(
          b.load(workspace.partials, at + m * t.strip + n, t.lanes()));
    return sums;
  }

  void storeSums(const Values &sums, const Offset &at, int64_t height,
                 int64_t width) {
    for (auto [place, sum] : llvm::zip_equal(listVectors(height, width), sums))
      b.store(sum, workspace.partials,
              at + place.first * t.strip + place.second);
  }

  /// Adds the sums of the spans of K that are finished.
  Values addTotals(Values sums, const Offset &partials, int64_t height,
                   int64_t width) {
    for (auto [sum, total] : llvm::zip_equal(
             sums, loadSums(partials + t.partialsSize() / 2, height, width)))
      sum = b.add(total, sum);
    return sums;
  }

  /// The sums to which the current block of K is added.
  Values startSums(const Offset &partials, int64_t height, int64_t width) {
    auto load = [&] { return loadSums(partials, height, width); };
    auto start = [&] {
      return correct(Values(height * divideUp(width, t.lanes()),
                            b.zeros(t.lanes(), t.multiplier.sumType)),
                     height);
    };
    auto resume = [&] {
      // A block that is packed alone has headers of its own.
      return t.packing == Packing::ByBlock ? correct(load(), height) : load();
    };
    auto startSpan = [&] {
      storeSums(
          b.ifEqual(block.kBlock, 0, start,
                    [&] { return addTotals(load(), partials, height, width); }),
          partials + t.partialsSize() / 2, height, width);
      return start();
    };
    return t.addsSpans()
               ? b.ifEqual(block.kBlock % (kContractionSpan / t.blockK), 0,
                           startSpan, resume)
               : b.ifEqual(block.kBlock, 0, start, resume);
  }

  void sumOuterTile(const Offset &index, const Offset &row, int64_t height,
                    int64_t width, const Panels &panels) {
    Offset partials = partialsOf(row).opaque();
    auto updateRows = [&](function_ref<Values(const Offset &)> update) {
      b.forEach(0, height, [&](Offset m) {
        Offset at = partials + m * t.strip;
        storeSums(update(at), at, 1, width);
      });
      return Values();
    };
    updateRows([&](const Offset &at) { return startSums(at, 1, width); });
    emitOuterTile(b, workspace.kernels, t,
                  locateTile(index, row, height, width, panels),
                  workspace.partials, partials);
    if (t.addsSpans())
      b.ifEqual(block.kBlock, cuts.kBlocks - 1, [&] {
        return updateRows([&](const Offset &at) {
          return addTotals(loadSums(at, 1, width), at, 1, width);
        });
      });
  }

  void sumTile(const Offset &index, const Offset &row, int64_t height,
               int64_t width, const Panels &panels) {
    if (t.scaled)
      return sumScaledTile(index, row, height, width, panels);
    if (t.usesOuterProducts)
      return sumOuterTile(index, row, height, width, panels);
    int64_t lanes = t.lanes();
    if (t.prefetchesColumns && t.packing == Packing::ByBlock)
      prefetchNextBlock(index);
    Offset partials = t.partialsSize() == 0 ? 0 : partialsOf(row).opaque();
    Values sums = startSums(partials, height, width);

    Value result = b.buffers.at(plan.result.value);
    Point corner = locateRow(row).at(t.n, strip * t.strip);
    Offset resultAt =
        t.resultIsPlain ? corner.offsetIn(plan.result).opaque() : 0;
    int64_t resultStride = t.m.strideIn(plan.result);
    if (t.prefetchesResult)
      b.ifEqual(block.kBlock, cuts.kBlocks - 1, [&] {
        prefetchEpilogue(corner, height, width);
        return Values();
      });

    sums = foldSegments(locateTile(index, row, height, width, panels), sums,
                        [&](const Tile &part, const Values &carried) {
                          return t.dequantization && !t.widensStrips
                                     ? emitTileOfCodes(b, t, part, carried)
                                     : emitTile(b, t, part, carried);
                        });
    if (t.addsSpans())
      sums = b.ifEqual(
          block.kBlock, cuts.kBlocks - 1,
          [&] { return addTotals(sums, partials, height, width); },
          [&] { return sums; });
    auto store = [&](bool direct) {
      SmallVector<Point, 0> rows;
      for (int64_t m = 0; direct && !t.resultIsPlain && m < height; ++m)
        rows.push_back(locateRow(row.opaque() + m));
      for (auto [place, sum] :
           llvm::zip_equal(listVectors(height, width), sums)) {
        auto [m, n] = place;
        if (direct && !t.resultIsPlain) {
          Point point = rows[m].along(t.n, strip * t.strip + n, lanes);
          b.write(emitStages(b, plan.stages, sum, point), plan.result, point);
        } else if (direct)
          b.store(b.slice(sum, 0, std::min(lanes, width - n)), result,
                  resultAt + m * resultStride + n);
        else
          b.store(sum, workspace.partials, partials + m * t.strip + n);
      }
      return Values();
    };
    if (finishesInRegisters(width))
      b.ifEqual(
          block.kBlock, cuts.kBlocks - 1, [&] { return store(true); },
          [&] { return store(false); });
    else
      store(false);
  }

  /// The sums are still in L1, so this costs no pass over memory; and
  /// as a loop, its code is not repeated for each register of the tile.
  void emitEpilogue(int64_t width) {
    const std::optional<Rounding> &rounding = workspace.rounding;
    int64_t step = std::min(t.panel, 2 * t.lanes());
    Offset inUse =
        t.n.limit ? min(max(cuts.columns - strip * t.strip, 0), width) : width;
    b.forEach(firstDone, endDone, [&](Offset row) {
      b.forChunks(inUse, step, [&](Offset n, int64_t count) {
        Point point = locateRow(row).along(t.n, strip * t.strip + n, count);
        Value sums = b.load(workspace.partials, partialsOf(row) + n, count);
        Value results = emitStages(b, plan.stages, sums, point);
        if (rounding)
          b.store(results, workspace.partials, partialsOf(row) + n);
        if (!rounding || rounding->keepsFloats)
          b.write(results, plan.result, point);
      });
    });
    if (rounding)
      rounding->emit(b, workspace.partials, endDone - firstDone, width,
                     [&](const Offset &row) {
                       return std::pair(partialsOf(firstDone + row),
                                        locateRow(firstDone + row)
                                            .at(t.n, strip * t.strip)
                                            .offsetIn(plan.result));
                     });
  }

  KernelBuilder &b;
  const Plan &plan;
  const Tiling &t;
  Cuts cuts;
  const Workspace &workspace;
  int64_t stripPanels;

  Point outer;
  /// Of the block's rows, if they are read in place and not evenly apart.
  Value rowStarts;
  Offset firstTile, endTile, firstRow, endRow, firstDone, endDone, firstStrip,
      strip;
  ColumnBlock block;
  /// What `locateBlock` gave.
  Panels columns;
};
} // namespace

void cpu::emitContraction(KernelBuilder &b, const Plan &plan,
                          const Tiling &tiling, const Workspace &workspace) {
  ContractionNest(b, plan, tiling, workspace).emit();
}
